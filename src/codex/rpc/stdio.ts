import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { isFolder } from '../../base/files.ts';
import { LineSplitter } from '../../base/line-splitter.ts';
import { findExecutable } from '../executable.ts';
import { engineEnv, type Installation } from '../installation.ts';
import type { Transport } from './client.ts';

const EXIT_GRACE_MS = 5000;
const LOG_KEPT = 600;

export interface StdioServer extends Transport {
  /** Resolves with the end of its log once the process is gone, and its thread locks with it. */
  readonly ended: Promise<string>;
}

/** Starts a server of this process's own. It ends when its input closes, so it cannot outlive us. */
export async function openStdioServer(installation: Installation, flags: string[] = []): Promise<StdioServer> {
  const { path } = await findExecutable(installation);
  const child = spawn(path, ['app-server', ...flags], {
    cwd: isFolder(installation.home) ? installation.home : tmpdir(),
    env: engineEnv(installation),
  });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log = (log + text).slice(-LOG_KEPT);
  });
  // Either error is followed by a close.
  child.stdin.on('error', () => {});
  child.on('error', ({ message }) => {
    log = message;
  });
  const ended = new Promise<string>((resolve) =>
    child.on('close', () => resolve(stripVTControlCharacters(log).trim())),
  );
  return {
    ended,
    isOwn: true,
    listen(onMessage, onClose) {
      const splitter = new LineSplitter();
      child.stdout.on('data', (chunk: Buffer) => {
        for (const line of splitter.push(chunk)) onMessage(line);
      });
      ended.then(onClose);
    },
    send: (text) => child.stdin.write(`${text}\n`),
    close() {
      child.stdin.end();
      setTimeout(() => child.kill('SIGKILL'), EXIT_GRACE_MS).unref();
    },
  };
}
