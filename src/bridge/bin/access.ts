import { codeOf } from '../../base/errors.ts';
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
  // A sweep holds the lock, and must not wait for a silent server once for each record.
  let silence: unknown;
  const withEngine: BinAccess['withEngine'] = async (use) => {
    if (silence) throw silence;
    return withLifecycle(installation, use).catch((error) => {
      if (codeOf(error) === 'server_silent') silence = error;
      throw error;
    });
  };
  return withLock(records.folder, { code: 'bin', what: 'the bin' }, () =>
    work({ home: installation.home, records, now, withEngine }),
  );
}
