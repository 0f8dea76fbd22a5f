// Another machine: a second lab behind a real sshd on loopback, with keys and a config of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { system } from '../../src/base/system/current.ts';
import { CODEXY } from './lab.ts';
import { findProgram } from './needs.ts';

export const SSHD = '/usr/sbin/sshd';

const script = (path, body) => {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
};

/**
 * Makes `far` the host `box` of `near`. `root` is a scratch folder. Every connection passes a relay, which can delay it,
 * lose one direction, or cut it.
 */
export async function openSshd(root, far, { delayMs = 0 } = {}) {
  const folder = join(root, 'ssh');
  mkdirSync(folder, { mode: 0o700 });
  // Only for root does sshd want this folder, which its service would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const file = (name, text?) => {
    if (text !== undefined) writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const keygen = (name, passphrase) =>
    execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', passphrase, '-f', file(name)]);
  for (const [name, passphrase] of Object.entries({ host: '', key: '', locked: 'open sesame' }))
    keygen(name, passphrase);
  const publicKey = (name) => readFileSync(file(`${name}.pub`), 'utf8');
  script(join(folder, 'far/codexy'), `exec ${process.execPath} ${CODEXY} "$@"`);
  const farEnv = { ...far.env, PATH: `${file('far')}:/usr/bin:/bin` };
  const config = file(
    'sshd_config',
    `HostKey ${file('host')}
AuthorizedKeysFile ${file('authorized', publicKey('key') + publicKey('locked'))}
Banner ${file('banner', 'Welcome\n')}
StrictModes no
UsePAM no
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
KexAlgorithms curve25519-sha256
SetEnv ${Object.entries(farEnv)
      .map(([name, value]) => `"${name}=${value}"`)
      .join(' ')}
`,
  );

  const links = new Set<() => void>();
  const state = { isDown: false, loses: undefined };
  const pass = (from, to, direction) =>
    from.on(
      'data',
      (bytes) =>
        state.loses !== direction && (delayMs ? setTimeout(() => to.write(bytes), delayMs / 2) : to.write(bytes)),
    );
  const listen = async (onSocket) => {
    const server = createServer({ noDelay: true, pauseOnConnect: true }, onSocket).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return server;
  };
  const daemon = await listen((socket) => {
    spawn(SSHD, ['-i', '-f', config, '-E', file('log')], { stdio: [socket, socket, 'ignore'] });
    socket.destroy();
  });
  const relay = await listen((near) => {
    if (state.isDown) return near.destroy();
    const there = connect({ port: daemon.address().port, host: '127.0.0.1', noDelay: true });
    const cut = () => links.delete(cut) && [near, there].map((socket) => socket.destroy());
    links.add(cut);
    for (const socket of [near, there]) socket.on('error', cut).on('close', () => setTimeout(cut, delayMs));
    pass(near.resume(), there, 'out');
    pass(there, near, 'back');
  });
  const { port } = relay.address();
  const sshConfig = file(
    'ssh_config',
    `Host locked
  IdentityFile ${file('locked')}
Host stranger
  UserKnownHostsFile ${file('nobody', '')}
Host * !locked
  IdentityFile ${file('key')}
Host *
  HostName 127.0.0.1
  Port ${port}
  User ${userInfo().username}
  IdentitiesOnly yes
  IdentityAgent none
  GlobalKnownHostsFile /dev/null
  UserKnownHostsFile ${file('known', `[127.0.0.1]:${port} ${publicKey('host')}`)}
`,
  );
  // ssh finds its files by the account and not by HOME, so it is told.
  script(join(folder, 'near/ssh'), `exec ${findProgram('ssh')} -F ${sshConfig} "$@"`);

  const cut = () => {
    state.loses = undefined;
    for (const each of links) each();
  };
  return {
    /** The PATH on which `ssh box` leads there. */
    PATH: `${file('near')}:${process.env.PATH}`,
    farProgram: file('far/codexy'),
    state,
    cut,
    /** The ssh and serve processes that lead to this machine. */
    processes: () =>
      system.processTable().filter(({ pid }) => {
        const words = system.argumentsOf(pid);
        return (
          words.includes(sshConfig) || (words.includes('serve') && environmentOf(pid).includes(far.env.CODEXY_HOME))
        );
      }),
    close() {
      state.isDown = true;
      cut();
      for (const server of [relay, daemon]) server.close();
    },
  };
}

function environmentOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8');
  } catch {
    return '';
  }
}
