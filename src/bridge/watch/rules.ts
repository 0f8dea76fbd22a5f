import { formatAge, formatNumber } from '../../base/text.ts';
import type { WatchConfig } from './config.ts';

const SEVERITIES = {
  thread_missing: 'high',
  automation_inactive: 'high',
  rollout_missing: 'warn',
  thread_idle: 'warn',
  heartbeat_missing: 'high',
  heartbeat_stale: 'high',
  template_missing: 'warn',
  stage_no_evidence: 'warn',
  generic_receipt: 'warn',
  stage_stalled: 'info',
  goal_thread_missing: 'warn',
  goal_missing: 'warn',
  goal_drift: 'warn',
} as const;

export const alert = (code: keyof typeof SEVERITIES, message: string) => ({
  code,
  severity: SEVERITIES[code],
  message,
});
export type Alert = ReturnType<typeof alert>;

export interface Beat {
  readonly at: number | undefined;
  readonly decision: string;
  /** The whole reply, also what lies outside its heartbeat element. */
  readonly reply: string;
}

export interface Watched {
  readonly automations: readonly { readonly id: string; readonly status: string | null }[];
  readonly lastActivityAt: number;
  /** Oldest first. Missing where the thread has no rollout. */
  readonly beats: readonly Beat[] | undefined;
}

const has = ({ reply }: Beat, phrase: string) => fold(reply).includes(fold(phrase));
const isSubstantive = (beat: Beat) => beat.decision === 'NOTIFY' || has(beat, 'STAGE:');

export function* threadAlerts({ automations, lastActivityAt, beats }: Watched, config: WatchConfig, now: number) {
  if (config.requireAutomation && !automations.some(({ status }) => status === 'ACTIVE')) {
    const found = automations.map(({ id, status }) => `${id} is ${status ?? 'without a status'}`).join(', ');
    yield alert('automation_inactive', `No active automation wakes the thread${found && `: ${found}`}.`);
  }
  if (!beats) yield alert('rollout_missing', 'The thread has no rollout in this Codex home.');
  const past = (at: number, limit: number) => `${formatAge(now - at)} ago, and the limit is ${formatAge(limit)}`;
  if (now - lastActivityAt > config.idleAfterMs) {
    yield alert('thread_idle', `The thread was last active ${past(lastActivityAt, config.idleAfterMs)}.`);
  }
  const newest = beats?.at(-1);
  if (!beats || !newest) {
    yield alert('heartbeat_missing', `No heartbeat is in the thread's last ${formatNumber(config.tailBytes)} bytes.`);
    return;
  }
  if (newest.at !== undefined && now - newest.at > config.staleAfterMs) {
    yield alert('heartbeat_stale', `The newest heartbeat came ${past(newest.at, config.staleAfterMs)}.`);
  }
  if (isSubstantive(newest)) yield* reportAlerts(newest, beats.filter(isSubstantive), config);
}

function* reportAlerts(newest: Beat, reports: readonly Beat[], config: WatchConfig) {
  const lacking = config.requiredTemplateKeys.filter((key) => !has(newest, key));
  if (lacking.length > 0) yield alert('template_missing', `The newest heartbeat lacks ${quoted(lacking)}.`);
  const stage = parseStage(newest.reply);
  if (stage?.progress === 'made' && !stage.hasEvidence) {
    yield alert('stage_no_evidence', 'The stage line claims progress, but its evidence names no file, line or URL.');
  }
  const generic = config.genericPatterns.filter((phrase) => has(newest, phrase));
  if (generic.length > 0 && !has(newest, 'CHECK:')) {
    yield alert('generic_receipt', `The newest heartbeat says ${quoted(generic)} and has no "CHECK:".`);
  }
  const stalls = reports.length - 1 - reports.findLastIndex(({ reply }) => parseStage(reply)?.progress !== 'none');
  if (stalls >= config.stallHeartbeats) {
    yield alert('stage_stalled', `The last ${stalls === 1 ? 'report shows' : `${stalls} reports show`} no progress.`);
  }
}

const quoted = (phrases: readonly string[]) => phrases.map((phrase) => JSON.stringify(phrase)).join(', ');

// A heartbeat reports on its work in a line such as `STAGE: draft | progress=yes | evidence=notes/plan.md:12`.

export interface Stage {
  /** `unclear` where the field is missing or says neither. */
  readonly progress: 'made' | 'none' | 'unclear';
  /** The evidence points at a file, a line or a page. */
  readonly hasEvidence: boolean;
}

const STAGE_LINE = /(?:^|<message>)[ \t>*`-]*STAGE:(.*)/m;
const PROGRESS = /(?:进展|進展|\bprogress)\s*[=:]\s*(.*?)(?=[|,;。、]|证据|證據|\bevidence\s*[=:]|$)/i;
const EVIDENCE = /(?:证据|證據|\bevidence)\s*[=:](.*)/i;
const NO_PROGRESS =
  /^(?:[暂暫尚仍还還并並]?[没沒未无無]|否|停滞|(?:still )?(?:no|none|not|nothing|false|stalled|stuck|blocked|unchanged)\b|0$)|[没沒]有?(?:实质|任何|新)?(?:进展|推进)|未推进/i;
const SOME_PROGRESS =
  /(?<![没沒未])有|^(?:已推进|已完成|是|(?:yes|true|some|made|advanced|progressed|partial|done)\b)/i;
const REFERENCE = /[/\\]|\.md|https?:|:\d/i;

/** Turns full-width letters and punctuation into ASCII, so that `STAGE：` is `STAGE:`. */
const fold = (text: string) => text.normalize('NFKC');

export function parseStage(reply: string): Stage | undefined {
  // A closing tag on the same line has a slash, and so has "n/a". Neither is a path.
  const line = STAGE_LINE.exec(fold(reply))?.[1]?.replace(/<\/(?:message|heartbeat)>.*/, '');
  if (line === undefined) return undefined;
  const evidence = EVIDENCE.exec(line)?.[1]?.replace(/(?<![\w/])n\/a(?![\w/])/gi, '') ?? '';
  const claim = (PROGRESS.exec(line)?.[1] ?? '')
    .replace(/["'`*“”「」]/g, '')
    .replace(/[_-]/g, ' ')
    .trim();
  // Chinese puts no space in a phrase, so what follows one is a remark.
  const value = /^\p{Script=Han}\S*/u.exec(claim)?.[0] ?? claim;
  const progress = NO_PROGRESS.test(value) ? 'none' : SOME_PROGRESS.test(value) ? 'made' : 'unclear';
  return { progress, hasEvidence: REFERENCE.test(evidence) };
}
