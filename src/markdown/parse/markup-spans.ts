// The syntax of citations and directives. `scanMath` meets their openers, since it knows what is code or math.
import { cleanValue, DIRECTIVES, lineCitation, type Markup, PLAN_TITLE, reference } from './markup.ts';

export const MEMORY = '<oai-mem-citation>';
const PLAN = '<proposed_plan>';
const PLAN_END = '</proposed_plan>';
const NAMES = Object.keys(DIRECTIVES);
const OPENERS = [MEMORY, PLAN, PLAN_END, '【F:', ...NAMES.flatMap((name) => [`:${name}`, `::${name}`])];
const LONGEST_OPENER = Math.max(...OPENERS.map(({ length }) => length));

/** Where markup may start. After a word, a colon is C++ or a label. */
export const MARKUP_START = String.raw`[\ue200【]|<(?=[/op]|$)|(?<![A-Za-z\d:]):(?=[:cg]|$)`;

// How far an opener waits for its closer. No search runs past the next opener of its form either, which keeps a text full
// of them linear.
const LONGEST = 16_384;
// Each matches the whole form, with its closer as the last group, or else a start of it that reaches the end of the text.
const REFERENCE = /^\ue200(?:([a-z]\w{0,40})(?:\ue202([^\ue200\ue201\n]*))?(?:(\ue201)|$)|$)/i;
const CITATION = /^【F:([^【】†\n]*)(?:†L(\d+)(?:[-–]L?(\d+))?)?(】)|^【F:[^【】\n]*$/;
const DIRECTIVE = /^::?([a-z-]+)(?:\[((?:\\.|\[[^[\]\n]*\]|[^[\]\\\n])*)(?:\]|\[[^[\]\n]*$|\\?$))?(?:(\{)|$)/;
const VALUE = /[ \t]*([\w-]+)(?:=(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|([^\s"'{}]+)))?(?=[ \t}])/y;
const HALF_VALUE = /^[ \t]*(?:[\w-]+(?:=(?:"(?:\\.|[^"\\\n])*["\\]?|'(?:\\.|[^'\\\n])*['\\]?|[^\s"'{}]*))?)?$/;

/** `open` says that the text ends inside what may be markup. */
type Reading = { readonly length: number; readonly markup: Markup } | 'open' | undefined;

/** Reads the markup at `start`, if there is some. With `growing`, the last line is not finished. */
export function readMarkup(text: string, start: number, growing: boolean): Reading {
  const rest = text.slice(start, start + LONGEST);
  const reachesEnd = start + LONGEST > text.length;
  const before = text.slice(Math.max(0, start - 8), start);
  const spansLines = rest.startsWith(MEMORY);
  const isHalfOpener = rest.length <= LONGEST_OPENER && OPENERS.some((opener) => opener.startsWith(rest));
  const reading = (spansLines ? memory(rest) : withinLine(rest, before)) ?? (isHalfOpener ? 'open' : undefined);
  return reading === 'open' && !(reachesEnd && (growing || spansLines)) ? undefined : reading;
}

function withinLine(rest: string, before: string): Reading {
  if (rest.startsWith(':')) return directive(rest);
  if (rest.startsWith('<')) {
    const tag = [PLAN, PLAN_END].find((tag) => rest.startsWith(tag));
    const isAlone = tag && /(?:^|\n) *$/.test(before) && /^[ \t\r]*(?:\n|$)/.test(rest.slice(tag.length));
    return isAlone ? { length: tag.length, markup: tag === PLAN ? PLAN_TITLE : [] } : undefined;
  }
  const match = (rest.startsWith('【') ? CITATION : REFERENCE).exec(rest);
  if (!match?.at(-1)) return match ? 'open' : undefined;
  const [{ length }, name = '', second, third] = match;
  if (cleanValue(name) === '') return undefined;
  const markup = rest.startsWith('【')
    ? lineCitation(cleanValue(name), second, third)
    : reference(name, second?.split('\ue202').map(cleanValue) ?? []);
  // Models put a citation directly after the word that it is for.
  const isNote = markup[0] && 'style' in markup[0];
  return { length, markup: isNote && /[^\s([（]$/.test(before) ? [{ text: ' ' }, ...markup] : markup };
}

function directive(rest: string): Reading {
  const name = /^::?([a-z-]+)/.exec(rest)?.[1] ?? '';
  const head = NAMES.includes(name) ? DIRECTIVE.exec(rest) : null;
  if (!head?.at(-1)) return head ? 'open' : undefined;
  const values = new Map<string, string>();
  let end = head[0].length;
  VALUE.lastIndex = end;
  for (let match = VALUE.exec(rest); match; match = VALUE.exec(rest)) {
    const [, key = '', double, single, bare] = match;
    values.set(key, unescaped(double ?? single ?? bare ?? 'true'));
    end = VALUE.lastIndex;
  }
  const closer = /^[ \t]*\}/.exec(rest.slice(end));
  if (!closer) return HALF_VALUE.test(rest.slice(end)) ? 'open' : undefined;
  const markup = DIRECTIVES[name]?.(Object.fromEntries(values), unescaped(head[2] ?? ''));
  return markup && { length: end + closer[0].length, markup };
}

/** Any other backslash is itself, as in `C:\new`. */
function unescaped(value: string): string {
  return cleanValue(value.replace(/\\(["'\\[\]])/g, '$1'));
}

/** The engine strips this block from a live answer, so a recorded one shows nothing of it either. */
function memory(rest: string): Reading {
  const body = rest.slice(MEMORY.length);
  // Words after the tag make it the subject of a sentence.
  if (/^ +[^\s<]/.test(body)) return undefined;
  const next = /<(\/)?oai-mem-citation>/.exec(body);
  if (!next) return 'open';
  return next[1] ? { length: MEMORY.length + next.index + next[0].length, markup: [] } : undefined;
}
