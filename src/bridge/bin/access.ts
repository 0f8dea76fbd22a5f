import type { Installation } from '../../codex/installation.ts';
import { withLifecycle } from '../../codex/lifecycle.ts';
import { withLock } from '../lock.ts';
import type { BinAccess } from './moves.ts';
import { Records } from './records.ts';

export function withBin<Result>(
  installation: Installation,
  work: (bin: BinAccess) => Promise<Result>,
  now: () => number = Date.now,
): Promise<Result> {
  const records = new Records(installation);
  const withEngine: BinAccess['withEngine'] = (use) => withLifecycle(installation, use);
  return withLock(records.folder, { code: 'bin', what: 'the bin' }, () =>
    work({ home: installation.home, records, now, withEngine }),
  );
}
