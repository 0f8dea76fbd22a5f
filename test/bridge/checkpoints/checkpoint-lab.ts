import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { when } from '../../../src/base/store.ts';
import { openLab, runCommand } from '../../support/lab.ts';

/** Each file under a folder, but for git's own, with its permissions and bytes. */
export function filesIn(root, folder = '') {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) return name === '.git' ? [] : Object.entries(filesIn(root, path));
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(join(root, path))}`]];
    return [[path, `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

/** A lab whose model runs any prompt that starts with `$ ` as a command. */
export async function openCheckpointLab(files = {}, turns = {}, config = {}) {
  const isCommand = (prompt) => String(prompt).startsWith('$ ');
  const scripted = new Proxy(turns, {
    get: (_, prompt) =>
      isCommand(prompt) ? [runCommand(String(prompt).slice(2), { login: false }), 'done'] : turns[prompt],
    getOwnPropertyDescriptor: (_, prompt) =>
      isCommand(prompt) ? { configurable: true } : Object.getOwnPropertyDescriptor(turns, prompt),
  });
  const lab = await openLab(scripted, config);
  const write = (path, content) => {
    mkdirSync(dirname(join(lab.project, path)), { recursive: true });
    writeFileSync(join(lab.project, path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const shell = async (script) =>
    (
      await execa('sh', ['-ec', script], {
        cwd: lab.project,
        env: { ...lab.env, ...AUTHOR },
        extendEnv: false,
        input: '',
      })
    ).stdout;

  /** A thread on the shared server, and the public operations on it. */
  async function openTask(threadId?) {
    const conversation = await lab.conversation(threadId);
    const thread = conversation.state.get().thread.id;
    const host = await lab.host();
    const ended = (count) =>
      when(conversation.state, ({ thread: { turns } }) => turns.length >= count && turns.at(-1).state !== 'running');
    return {
      conversation,
      thread,
      ended,
      async turn(prompt) {
        const count = conversation.state.get().thread.turns.length;
        await conversation.send(prompt);
        await ended(count + 1);
        return conversation.state.get().thread.turns.at(-1);
      },
      call: (name, input = {}) => host.call(name, { thread, ...input }),
    };
  }

  return {
    lab,
    write,
    shell,
    openTask,
    files: () => filesIn(lab.project),
    read: (path) => readFileSync(join(lab.project, path), 'utf8'),
  };
}

const AUTHOR = {
  ...{ GIT_AUTHOR_NAME: 'a', GIT_AUTHOR_EMAIL: 'a@example.com' },
  ...{ GIT_COMMITTER_NAME: 'a', GIT_COMMITTER_EMAIL: 'a@example.com' },
};
export const COMMIT_ALL = 'git init -qb main . && git add -A && git commit -qm first';
export const LINES = (changed = {}) =>
  Array.from({ length: 20 }, (_, at) => `${changed[at + 1] ?? `line ${at + 1}`}\n`).join('');
export const pathsOf = ({ files }) => files.map(({ path }) => path);
