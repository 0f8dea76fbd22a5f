// Has the engine wait for a snapshot before a turn's first request and at its end.
import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { quote } from 'shlex';
import { attempt } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import { codexyHome, packageFile } from '../base/paths.ts';
import { CHECKPOINT_STATUS } from '../thread/model.ts';
import type { Installation } from './installation.ts';
import { recordsFolder } from './records-folder.ts';
import type { RpcClient } from './rpc/client.ts';

/** Each event, with its name in a hook's key and its time in seconds. The engine gives an interrupt no more than 3. */
const EVENTS = [
  ['PreModelRequest', 'pre_model_request', 120],
  ['Stop', 'stop', 120],
  ['Interrupt', 'interrupt', 3],
] as const;

const scriptPath = (installation: Installation) => join(recordsFolder(installation, 'checkpoints'), 'hook.sh');

/** It stays the same from one release to the next, so it stays trusted, and does nothing once the script is gone. */
export const hookCommand = (installation: Installation) =>
  `[ ! -f ${quote(scriptPath(installation))} ] || exec /bin/sh ${quote(scriptPath(installation))}`;

/**
 * Writes the script that the hook runs, or removes it when checkpoints are off, and says whether there is one. It runs
 * before every request, so it starts Node only where there is work: not for a subagent, and not for a turn's later requests.
 */
function writeHookScript(installation: Installation): boolean {
  const { settings, remote, home, env } = installation;
  const path = scriptPath(installation);
  if (remote) return false;
  if (settings.checkpoints === false) return attempt(() => rmSync(path, { force: true })) ?? false;
  const { checkpointDays, checkpointBytes } = settings;
  const given = JSON.stringify({ home, codexyHome: codexyHome(env), settings: { checkpointDays, checkpointBytes } });
  const [node, program] = [process.execPath, packageFile('dist/checkpoint.cjs')].map(quote);
  const script = `# Written by codexy, which saves a checkpoint here before and after each turn.
[ -x ${node} ] && [ -f ${program} ] || exit 0
event=$(cat) failed=
start=\${event%%,\\"cwd\\":*}
field() { value=\${start#*\\"$1\\":\\"}; value=\${value%%\\"*}; }
field session_id; thread=$value
field turn_id; turn=$value
# A later request must not make up for a failure: by then the turn may have changed files.
marks=\${TMPDIR:-/tmp}/codexy-unsaved-$thread
case $start in
*'"thread_id":'*)
  field thread_id; [ "$value" = "$thread" ] || exit 0
  [ ! -e ${quote(join(dirname(path), 'threads'))}/"$thread/$turn.json" ] || exit 0
  failed=$marks-$turn
  [ ! -e "$failed" ] || exit 0
  # No hook sees the end of a turn that fails.
  for mark in "$marks"-*; do [ ! -d "$mark" ] || rmdir "$mark" 2>/dev/null; done;;
*) [ ! -d "$marks-$turn" ] || { rmdir "$marks-$turn" 2>/dev/null; set -- unsaved; };;
esac
printf %s "$event" | ${node} ${program} ${quote(given)} "$@" || { [ -z "$failed" ] || mkdir "$failed" 2>/dev/null; exit 1; }
`;
  if (attempt(() => readFileSync(path, 'utf8')) === script) return true;
  const isWritten = attempt(() => {
    makePrivateFolder(dirname(path));
    writeFileSync(path, script, { mode: 0o600 });
    return true;
  });
  return isWritten ?? false;
}

/** The hooks as `hooks.json` has them. */
export const hookTable = (installation: Installation) =>
  Object.fromEntries(
    EVENTS.map(([event, , timeout]) => [
      event,
      [{ hooks: [{ type: 'command', command: hookCommand(installation), timeout, statusMessage: CHECKPOINT_STATUS }] }],
    ]),
  );

/** The same for one server or thread, with the trust without which the engine skips a hook in silence. */
function trustedHooks(installation: Installation, listed: readonly { key: string; currentHash: string }[] = []) {
  const state = EVENTS.map(([, name, timeout]) => {
    const key = `/<session-flags>/config.toml:${name}:0:0`;
    const hook = {
      async: false,
      command: hookCommand(installation),
      statusMessage: CHECKPOINT_STATUS,
      timeout,
      type: 'command',
    };
    const hash = createHash('sha256')
      .update(JSON.stringify({ event_name: name, hooks: [hook] }))
      .digest('hex');
    return [key, { trusted_hash: listed.find((one) => one.key === key)?.currentHash ?? `sha256:${hash}` }];
  });
  return { ...hookTable(installation), state: Object.fromEntries(state) };
}

/** For the command line of a server or a run. */
export const hookArguments = (installation: Installation) =>
  writeHookScript(installation) ? [`--config=hooks=${inlineToml(trustedHooks(installation))}`] : [];

/** Our hooks among those that a server has for a folder. */
export async function listOurHooks(client: RpcClient, installation: Installation, cwd: string) {
  const [listed] = (await client.call('hooks/list', { cwds: [cwd] })).data;
  return (listed?.hooks ?? []).filter((hook) => 'command' in hook && hook.command === hookCommand(installation));
}

/** What a thread's config needs on a server that another program started. Nothing where the server has the hooks. */
export async function missingHooks(client: RpcClient, installation: Installation) {
  if (!writeHookScript(installation)) return undefined;
  const ours = await listOurHooks(client, installation, installation.home).catch(() => []);
  return ours.some(({ trustStatus }) => trustStatus === 'trusted') ? undefined : trustedHooks(installation, ours);
}

/** A flag's value is one TOML expression, which the library does not write. Strings and numbers are as in JSON. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, each]) => `${JSON.stringify(key)}=${inlineToml(each)}`)
    .join(',')}}`;
}
