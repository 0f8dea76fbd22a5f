import { realpathSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import type { Env } from '../../base/paths.ts';
import { compareNumbered } from '../../base/text.ts';
import { type Executable, HOST_NAME, hostOf } from '../../codex/executable.ts';
import { serverStatus } from '../../codex/rpc/server-status.ts';
import { hasControlSocket } from '../../codex/rpc/socket.ts';
import { oldServer } from '../../codex/server.ts';
import { isTooOld, OLDEST_VERSION } from '../../codex/version.ts';
import { smokeTest } from '../smoke-test.ts';
import { type Finding, fail, ok, warn } from './finding.ts';

export function checkNode(version = process.versions.node): Finding {
  const oldest = manifest.engines.node.replace(/^\D+/, '');
  return compareNumbered(version, oldest) < 0
    ? fail(`Node ${version} is too old.`, `Install Node ${oldest} or later.`)
    : ok(`Node ${version} on ${process.platform} ${process.arch}`);
}

export function checkEngine({ path, version, source }: Executable): Finding {
  return ok(`Codex ${version} at ${path}, ${reasonFor(source)}`);
}

function reasonFor(source: string): string {
  if (/setting|CODEX_BIN/.test(source)) return `named by ${source}`;
  return source.includes('embedded')
    ? `the embedded engine, since no other of ${OLDEST_VERSION} or later was found`
    : `the first of ${OLDEST_VERSION} or later that was found, in ${source}`;
}

export function checkHost({ path }: Executable): Finding {
  const host = hostOf(path);
  if (host) return ok(host);
  return fail(
    `${HOST_NAME} is missing beside ${realpathSync(path)}. Most models can run no tool without it.`,
    `Install Codex again, or put the ${HOST_NAME} of the same release there.`,
  );
}

export async function checkSmoke({ path }: Executable, env: Env): Promise<Finding> {
  await smokeTest({ executable: path, env });
  return ok('The handshake, JavaScript in the host and a shell command from it all ran');
}

export async function checkServer(home: string, engine: Executable | undefined): Promise<Finding> {
  const server = await serverStatus(home);
  if (!server && hasControlSocket(home)) {
    const remedy = 'The next chat replaces one that has crashed. If that fails, end the `codex app-server` process.';
    return warn('A server has left its socket and does not answer.', remedy);
  }
  if (!server) return ok('Not running; the chat starts it');
  const { version, pid, tasks } = server;
  if (version && isTooOld(version)) throw oldServer(version);
  if (engine && version !== engine.version) {
    return warn(
      `The running server is Codex ${version ?? 'of an unknown version'}, and the chosen engine is ${engine.version}.`,
      'Run `codexy server stop` when its tasks are done. The next chat starts the chosen engine.',
    );
  }
  return ok(`Codex ${version}, process ${pid}, running tasks: ${tasks.length}`);
}
