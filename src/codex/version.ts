import { compareNumbered } from '../base/text.ts';

/** The engine that comes with codexy, which the tests run against. */
export const OLDEST_VERSION = '0.177.3';

export function isTooOld(version: string): boolean {
  // A build from source calls itself 0.0.0.
  return version !== '0.0.0' && compareNumbered(version, OLDEST_VERSION) < 0;
}
