import type { Probed } from '../../terminal/probe.ts';
import { type Finding, ok, warn } from './finding.ts';

/** No sequence reads these settings, so they are only named. */
const UNREAD = [
  'Not readable from here:',
  'Profiles › Terminal › Scrollback lines, whose default of 1,000 is a few turns;',
  'Profiles › Keys › Option as Esc+, for the Alt keys;',
  'General › Selection › clipboard access, for copying over ssh.',
].join(' ');

export function checkIterm({ iterm, wasRefused, reason, protocol, reportsTheme }: Probed): Finding {
  const found = [
    `iTerm2 ${iterm}`.trim(),
    protocol && 'images are allowed without a dialog',
    reportsTheme !== undefined &&
      `it ${reportsTheme ? 'tells' : 'does not tell, before 3.6.6,'} when it turns light or dark`,
  ];
  const detail = `${found.filter(Boolean).join('; ')}. ${UNREAD}`;
  return wasRefused ? warn(detail, `${reason}.`) : ok(detail);
}
