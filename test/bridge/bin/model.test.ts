import fc from 'fast-check';
import { expect, test } from 'vitest';
import { archive, unarchive } from '../../../src/bridge/bin/archive.ts';
import { put, restore, withBin } from '../../../src/bridge/bin/moves.ts';
import { sweep } from '../../../src/bridge/bin/sweep.ts';
import { spawnTree } from '../../support/subagents.ts';
import { openBinLab } from './bin-lab.ts';

const RUNS = Number(process.env.CODEXY_BIN_RUNS ?? 12);

class Crash extends Error {}

/** The bin of a process that dies after `steps` writes: nothing later happens, not even its own tidying up. */
function dying(bin, steps) {
  let left = steps;
  const guard = (target, writes) =>
    new Proxy(target, {
      get:
        (_, name) =>
        (...args) => {
          if (writes.includes(name) && left-- <= 0) throw new Crash();
          return target[name](...args);
        },
    });
  const withEngine = (work) => bin.withEngine((engine) => work(guard(engine, ['archive', 'unarchive', 'delete'])));
  return { ...bin, records: guard(bin.records, ['write', 'remove']), withEngine };
}

const weighted = (weights) => fc.constantFrom(...Object.entries(weights).flatMap(([key, n]) => Array(n).fill(key)));
const step = fc.record({
  action: weighted({ put: 6, restore: 4, refresh: 4, archive: 1, unarchive: 1, hide: 1, show: 1, redo: 1, rename: 1 }),
  depth: fc.constantFrom(0, 0, 1, 2),
  days: fc.constantFrom(0, 0, 0, 0, 1, 14, 29, 31, -20),
  crashAfter: fc.constantFrom(0, 1, 2, 3, ...Array(8).fill(Infinity)),
});

test('nothing is deleted unless it was binned 30 days ago and left untouched', { timeout: RUNS * 15_000 }, async () => {
  const { lab, installation, bin, clock, outside, places } = await openBinLab();
  const seen = { deleted: 0, crashes: 0, restored: 0, cancelled: 0 };
  let runs = 0;

  async function walk(steps) {
    // A chain, so a depth names a thread, and all that are deeper are its descendants.
    const chain = Object.values(await spawnTree(lab, runs++ % 2 ? 'v2' : 'v1'));
    /** By depth: each completed put that nothing has disturbed since, with the places before it. */
    const claims = new Map();
    const cancel = (matches) => {
      for (const depth of [...claims.keys()].filter(matches)) seen.cancelled += Number(claims.delete(depth));
    };
    const covers = (depth, { before }, member) =>
      depth <= member && (before[depth] === 'archived' || before[member] === 'listed');
    const succeeds = (promise, codes) =>
      promise.then(
        () => true,
        (error) => {
          if (error instanceof Crash) seen.crashes++;
          else if (!codes.includes(error.code)) throw error;
          return false;
        },
      );

    for (const [index, { action, depth, days, crashAfter }] of steps.entries()) {
      clock.days = Math.max(0, clock.days + days);
      const id = chain[depth];
      const before = places(...chain);
      const ours = (work, ...codes) =>
        succeeds(
          withBin(installation, (access) => work(dying(access, crashAfter)), clock.now),
          ['thread_not_found', ...codes],
        );
      const theirs = (method, more) => succeeds(outside(method, id, more), ['engine_refused']);
      const record = bin.entries().find((entry) => entry.id === id);

      if (action === 'put' && (await ours((access) => put(access, id, {})))) {
        const { binnedAt } = bin.entries().find((entry) => entry.id === id);
        // A second try after a crash also takes over what the first one archived.
        if (binnedAt !== record?.binnedAt) claims.set(depth, { day: clock.days, before, isRetry: Boolean(record) });
        expect(places(...chain.slice(depth))).not.toContain('listed');
      } else if (action === 'restore' && (await ours((access) => restore(access, id), 'not_in_bin'))) {
        const claim = claims.get(depth);
        if (claim && !claim.isRetry && ![...claims.keys()].some((other) => other > depth)) {
          const expected = claim.before.map((place, at) => (before[at] === 'gone' ? 'gone' : place));
          expect(places(...chain).slice(depth)).toEqual(expected.slice(depth));
          seen.restored++;
        }
        claims.delete(depth);
      } else if (action === 'archive' && (await ours((access) => archive(access, id, {})))) {
        cancel((other) => other <= depth);
      } else if (action === 'unarchive' && (await ours((access) => unarchive(access, id)))) {
        expect(places(id)).toEqual(['listed']);
      } else if (action === 'refresh') await ours(sweep);
      else if (action === 'hide') await theirs('archive');
      else if (['show', 'redo', 'rename'].includes(action) && (await theirs('unarchive'))) {
        cancel(() => true);
        if (action === 'rename') await theirs('name/set', { name: `name ${index}` });
        if (action !== 'show') await theirs('archive');
      }

      const after = places(...chain);
      for (const member of chain.keys()) {
        if (after[member] !== 'gone' || before[member] === 'gone') continue;
        const due = [...claims].filter(([at, claim]) => covers(at, claim, member) && clock.days - claim.day >= 30);
        expect([action, due.length > 0], `step ${index} deleted depth ${member}`).toEqual(['refresh', true]);
        seen.deleted++;
      }
      cancel((other) => after[other] === 'gone' || after.slice(other).includes('listed'));
    }

    // Whatever is left comes back, by restore or unarchive, and can be read.
    const left = chain.filter((id) => places(id)[0] !== 'gone');
    for (const id of left) if (bin.entries().some((entry) => entry.id === id)) await bin.restore(id);
    for (const id of left) await withBin(installation, (access) => unarchive(access, id));
    for (const id of left) expect((await outside('turns/list', id)).data).toHaveLength(1);
    expect(places(...left)).toEqual(left.map(() => 'listed'));
    expect(await bin.refresh()).toEqual([]);
  }

  const steps = fc.array(step, { minLength: 20, maxLength: 30 });
  // A short random walk seldom lets a task expire above a subagent that was archived before.
  const at = (action, depth, days = 0) => ({ action, depth, days, crashAfter: Infinity });
  await walk([at('hide', 1), at('put', 0), at('refresh', 0, 31)]);
  await fc.assert(fc.asyncProperty(fc.noBias(steps), walk), { seed: 30, numRuns: RUNS, endOnFailure: true });
  for (const [what, times] of Object.entries(seen)) expect(times, what).toBeGreaterThan(2);
});
