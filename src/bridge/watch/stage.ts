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
export const fold = (text: string) => text.normalize('NFKC');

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
