import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makePrivateFolder } from '../../../src/base/files.ts';
import { checkpointFolder } from '../../../src/bridge/checkpoints/records.ts';
import { listRewinds } from '../../../src/bridge/checkpoints/rewind-records.ts';
import { strikeDuring } from '../../faults/fault-lab.ts';
import { LINES, openCheckpointLab } from './checkpoint-lab.ts';

const STEPS = Number(process.env.CODEXY_REWIND_STEPS ?? 50);
const NAMES = ['a', 'b', 'sub/c', 'sub/d 文', 'ignored'];

const weighted = (weights) => fc.constantFrom(...Object.entries(weights).flatMap(([key, n]) => Array(n).fill(key)));
const step = fc.record({
  action: weighted({ agent: 6, user: 6, rewind: 4, undo: 3 }),
  edit: weighted({ line: 4, create: 2, remove: 1 }),
  name: fc.constantFrom(...NAMES),
  line: fc.integer({ min: 1, max: 20 }),
  back: fc.nat(2),
  only: fc.constantFrom(undefined, undefined, 'files', 'conversation'),
  killAfter: fc.option(fc.integer({ min: 0, max: 250 }), { freq: 2, nil: undefined }),
});

test('no byte that the user wrote is lost to rewinds, undos and kills', {
  timeout: 60_000 + STEPS * 3000,
}, async () => {
  const { lab, write, read, files, openTask } = await openCheckpointLab({
    a: LINES(),
    b: LINES(),
    ignored: LINES(),
    '.gitignore': 'ignored\n',
  });
  const installation = await lab.installation();
  const rewinds = checkpointFolder(installation, 'rewinds');
  makePrivateFolder(rewinds);
  const steps = fc.sample(fc.noBias(step), { seed: Number(process.env.CODEXY_TEST_SEED ?? 15), numRuns: STEPS });
  const wordsNow = () =>
    Object.values(files())
      .join('\n')
      .match(/user-\d+-/g) ?? [];
  const seen = { restored: 0, conflicts: 0, undone: 0, cutShort: 0 };
  let task = await openTask();
  await task.turn('hello');
  /** The folder and the prompts before and after each rewind that has not been undone. */
  const undoable = [];
  const stateOf = async (thread) => ({
    files: files(),
    prompts: (await task.call('checkpoints', { thread })).checkpoints.map(({ prompt }) => prompt),
  });

  async function goBack(args, killAfter) {
    const known = listRewinds(installation).length;
    const command = lab.run(['rewind', task.thread, ...args, '--yes', '--json']);
    const { stdout } = await (killAfter === undefined ? command : strikeDuring(command, rewinds, killAfter));
    if (stdout) return JSON.parse(stdout);
    const record = listRewinds(installation)[known];
    if (!record) return undefined;
    seen.cutShort += Number(!record.isDone);
    // Any later rewind, even a preview that is refused, finishes it first.
    await task.call('rewind', { thread: record.threadId, turn: 1 }).catch(() => {});
    expect(listRewinds(installation)[known].isDone).toBe(true);
    return { threadId: listRewinds(installation)[known].threadId, files: [] };
  }

  for (const [at, { action, edit, name, line, back, only, killAfter }] of steps.entries()) {
    const path = join(lab.project, name);
    if (action === 'user') {
      if (edit === 'remove') rmSync(path, { force: true });
      else
        write(
          name,
          (existsSync(path) ? read(name) : LINES())
            .split('\n')
            .toSpliced(line - 1, 0, `user-${at}-`)
            .join('\n'),
        );
      continue;
    }
    if (action === 'agent') {
      const script = {
        line: `sed -i '${line}s/.*/agent ${at}/' '${name}'`,
        create: `mkdir -p sub; seq ${at} 99 > '${name}'`,
        remove: `rm '${name}'`,
      };
      await task.turn(`$ ${script[edit]}; echo ${at} > log-${at % 4}`);
      continue;
    }
    const before = await stateOf(task.thread);
    if (action === 'rewind' ? before.prompts.length === 0 : undoable.length === 0) continue;
    const words = wordsNow();
    const turn = Math.max(1, before.prompts.length - back);
    const known = listRewinds(installation).length;
    const outcome = await goBack(
      action === 'undo' ? ['--undo'] : ['--turn', `${turn}`, ...(only ? ['--only', only] : [])],
      killAfter,
    );
    expect(outcome?.error).toBeUndefined();
    const after = await stateOf(outcome?.threadId ?? task.thread);
    expect(Object.keys(after.files).filter((file) => file.includes('.codexy'))).toEqual([]);
    expect(after.files.ignored).toBe(before.files.ignored);
    if (listRewinds(installation).length === known) {
      expect(after).toEqual(before);
      continue;
    }
    seen.restored += outcome.files.filter(({ action }) => action !== 'skip').length;
    seen.conflicts += outcome.files.filter(({ conflict }) => conflict).length;
    if (action === 'rewind') {
      expect(wordsNow()).toEqual(expect.arrayContaining(words));
      expect(after.prompts).toEqual(only === 'files' ? before.prompts : before.prompts.slice(0, turn - 1));
      undoable.push({ before, after, words, only });
    } else {
      // An undo takes away again only what the agent had removed and its rewind brought back.
      const last = undoable.pop();
      const broughtBack = (word) => !last.words.includes(word) && JSON.stringify(last.after.files).includes(word);
      expect(wordsNow()).toEqual(expect.arrayContaining(words.filter((word) => !broughtBack(word))));
      if (last.only !== 'files') expect(after.prompts).toEqual(last.before.prompts);
      if (JSON.stringify(before.files) === JSON.stringify(last.after.files))
        expect(after.files).toEqual(last.before.files);
      seen.undone++;
    }
    task.conversation.close();
    task = await openTask(outcome.threadId);
  }
  expect(Math.min(seen.restored, seen.undone), JSON.stringify(seen)).toBeGreaterThan(0);
});
