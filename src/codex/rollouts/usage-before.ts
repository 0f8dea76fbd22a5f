import { fieldsOf } from '../../base/fields.ts';
import { type ExecUsage, usageOf } from '../exec-events.ts';
import { latestRecords } from './latest-records.ts';

/** A thread's tokens up to a moment. `exec` reports only that total, and not what its own turn added. */
export async function readUsageBefore(home: string, path: string, time: number): Promise<ExecUsage> {
  for await (const { at = 0, payload } of latestRecords(home, path, ['"total_token_usage"'])) {
    const total = fieldsOf(payload.info).total_token_usage;
    if (total && at <= time) return usageOf(fieldsOf(total));
  }
  return { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
}
