import { COMMIT_ALL, LINES, openCheckpointLab } from '../checkpoints/checkpoint-lab.ts';

export async function openWorktreeLab(files = {}, turns = {}) {
  const bench = await openCheckpointLab(
    { a: LINES(), b: LINES(), '.gitignore': '.env\ntools/\nnode_modules/\n', ...files },
    turns,
  );
  await bench.shell(`${COMMIT_ALL}; git config user.name Ada; git config user.email ada@example.com`);
  const host = await bench.lab.host();
  /** Runs a command as a task in a new worktree. */
  async function start(command) {
    const run = await host.call('send', {
      message: `$ ${command}`,
      cwd: bench.lab.project,
      worktree: true,
      waitMs: 60_000,
    });
    const thread = run.threadId;
    return {
      ...run,
      ...run.worktree,
      call: (name, input = {}) => host.call(name, { thread, ...input }),
      goOn: (next) => host.call('send', { message: `$ ${next}`, thread, waitMs: 60_000 }),
    };
  }
  return { ...bench, host, start, log: async () => (await bench.shell('git log --format=%s main')).split('\n') };
}
