import type { PlannedStep } from '../../workspace/restore-plan.ts';
import type { Rewind } from './rewind.ts';

const NAMED_UNCOVERED = 100;

const OBSTACLES = {
  conflict: 'it conflicts with a later edit',
  uncovered: 'not covered: it was ignored, too large or in a nested repository',
  blocked: 'a file or folder that stays is in its way',
};

function presentStep({ path, from, to, obstacle }: PlannedStep) {
  const action = obstacle ? 'skip' : !to ? 'delete' : from ? 'restore' : 'create';
  return {
    path,
    action,
    conflict: obstacle === 'conflict' || obstacle === 'blocked',
    reason: obstacle ? OBSTACLES[obstacle] : null,
  } as const;
}

/** As the shell and the chat show it. */
export function presentRewind({ applied, threadId, turns, steps, uncovered, warnings }: Rewind) {
  const notCovered = uncovered.slice(0, NAMED_UNCOVERED);
  return { applied, threadId, turns, files: steps.map(presentStep), notCovered, warnings: [...warnings] };
}
