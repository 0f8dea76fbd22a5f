// Where CommonMark would take a reader's characters for emphasis, or miss emphasis that was meant.

// Stand-ins that marked takes for letters. Like markers they lie in plane 16, so outside text cannot hold them.
const UNDERSCORE = '\u{10fff8}';
const ASTERISK = '\u{10fff9}';
const BACKSLASH = '\u{10fff6}';
const JOINER = '\u{10fffd}';
const STAND_IN = /[\u{10fff6}\u{10fff8}\u{10fff9}\u{10fffd}]/gu;
const WRITTEN: Readonly<Record<string, string>> = { [UNDERSCORE]: '_', [ASTERISK]: '*', [BACKSLASH]: '\\' };

const CJK = /[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]/;
const PUNCTUATION = /[\p{P}\p{S}]/u;
const SPECIAL_WORDS = `init main name all file dict doc class slots version future pycache new call str repr len
  a?iter a?next eq ne [lg][te] hash a?enter a?exit await (?:[gs]et|del)(?:item|attr|attribute|state)? contains bool
  [ri]?(?:add|sub|mul|matmul|truediv) author builtins import annotations module qualname package path mro bases
  (?:deep)?copy tablename proto tests mocks snapshots fixtures generated FILE LINE DEV func attribute asm global device
  [a-z]+(?:_[a-z]+)+`;
const SPECIAL_NAME = new RegExp(`^__(?:${SPECIAL_WORDS.split(/\s+/).join('|')})__$`);

/** The text as marked is to read it. `restoreMarks` undoes this. */
export function guardMarks(text: string): string {
  return joinEmphasis(guardAsterisks(guardUnderscores(guardBackslashes(text))));
}

export function restoreMarks(text: string): string {
  return text.replace(STAND_IN, (mark) => WRITTEN[mark] ?? '');
}

const WINDOWS_PATH = /^[(*"']*(?:[A-Za-z]:|\.\.?|~|%\w+%)\\|\w\\[A-Za-z]/;

/** A backslash in a Windows path escapes nothing, unless the writer has doubled them. */
function guardBackslashes(text: string): string {
  if (!/\\[._*]/.test(text)) return text;
  return text.replace(/\S+/g, (word) =>
    WINDOWS_PATH.test(word) && !/\/|[^\\]\\\\|\\_\\_/.test(word) ? word.replace(/\\(?=[._*]|\\)/g, BACKSLASH) : word,
  );
}

/** Underscores belong to a name that is part of a path, an attribute or a call. */
function guardUnderscores(text: string): string {
  if (!/\b_|_\b/.test(text)) return text;
  return text.replace(/\\(?!__[a-z]\w*__)[\s\S]|[\p{L}\p{N}_]+/giu, (name, index: number) => {
    if (!/^_|_$/.test(name) || /^_+$/.test(name) || name.startsWith('\\')) return name;
    const before = text.slice(Math.max(0, index - 2), index);
    const after = text.slice(index + name.length, index + name.length + 2);
    const leads = /^_+[^_]/.test(name);
    const follows = leads && (/(?:[/\\]|[\w)\]]\.)$/.test(before) || before === BACKSLASH);
    const goesOn = /^(?:\/|\.[a-z_]|\\[A-Za-z\d])/.test(after) || (/^__.+__$/.test(name) && after.startsWith('('));
    if (!follows && !goesOn && !SPECIAL_NAME.test(name)) return name;
    // In `_notes.md is new_` the first one opens emphasis.
    return !follows && !name.endsWith('_') ? name : name.replaceAll('_', UNDERSCORE);
  });
}

const MAY_BE_LITERAL = /[^\s*]\*\*?[\wα-ω()/|$-]|\*[._]\w|\*\/\*/;
const STARS = /\\[\s\S]|`[^`]*`|\*+/g;

/** Asterisks between operands multiply, unless emphasis needs them for its other end. Those in a file pattern stay too. */
function guardAsterisks(text: string): string {
  if (!MAY_BE_LITERAL.test(text)) return text;
  const roles = new Map<number, Role>();
  // By the length of the run.
  const unpaired = [0, 0, 0];
  const operators = [0, 0, 0];
  let literalEnd = -1;
  for (const { 0: run, index } of text.matchAll(STARS)) {
    if (!run.startsWith('*')) continue;
    const end = index + run.length;
    let role = roleOf(text.slice(Math.max(0, index - 2), index), run, text.slice(end, end + 2));
    if (run === '*' && /^_\w*[a-z]\.[a-z]/.test(text.slice(end, end + 40))) role = 'literal';
    // A product goes on to the end of its word.
    if (role === 'operator' && literalEnd >= 0 && !/\s/.test(text.slice(literalEnd, index))) role = 'literal';
    literalEnd = role === 'literal' ? end : -1;
    roles.set(index, role);
    if (role === 'operator') operators[run.length] = (operators[run.length] ?? 0) + 1;
    const step = role === 'opens' ? 1 : role === 'closes' ? -1 : 0;
    for (const length of run.length > 2 ? [1, 2] : [run.length]) unpaired[length] = (unpaired[length] ?? 0) + step;
  }
  return text.replace(STARS, (run, index: number) => {
    const role = roles.get(index);
    const multiplies = role === 'operator' && (operators[run.length] ?? 0) > Math.abs(unpaired[run.length] ?? 0);
    return role === 'literal' || multiplies ? ASTERISK.repeat(run.length) : run;
  });
}

type Role = 'literal' | 'operator' | 'opens' | 'closes' | 'either';

function roleOf(before: string, run: string, after: string): Role {
  if (run.length <= 2) {
    const inFolder = before.endsWith('/') || before === BACKSLASH;
    if (inFolder ? /^(?:\/|\.\w)/.test(after) : after === '/*' && !/\S$/.test(before)) return 'literal';
    if (run === '*' && /^\.\w/.test(after) && !/\S$/.test(before)) return 'literal';
    if (run === '*' && /\(\*\)|\w[_-]\*[._]\w/.test(before + run + after)) return 'literal';
    if (/(?:[A-Za-z\dα-ω)\]²³]|\w[|%'])$/.test(before) && /^(?:[A-Za-z\dα-ω(]|-\d|[|$]\w)/.test(after)) {
      const [left, right] = [!/[A-Za-z]{2}$/.test(before), !/^[A-Za-z]{2}/.test(after)];
      if (left && right && !before.startsWith('*') && (run === '*' || /^\d/.test(after))) return 'literal';
      return run === '*' || left || right ? 'operator' : 'either';
    }
  }
  const weight = (char = ' ') => (/\s/.test(char) ? 0 : PUNCTUATION.test(char) ? 1 : 2);
  const lean = weight(after[0]) - weight(before.at(-1));
  return lean > 0 ? 'opens' : lean < 0 ? 'closes' : 'either';
}

/** CommonMark ends no emphasis between punctuation and a letter, where CJK has no space. A joiner counts as a letter. */
function joinEmphasis(text: string): string {
  if (!CJK.test(text)) return text;
  return text.replace(/\\.|\*+|~~/g, (run, index: number) => {
    const before = text.charAt(index - 1);
    const after = text.charAt(index + run.length);
    if (run.startsWith('\\') || !CJK.test(before + after) || !/^\S\S$/.test(before + after)) return run;
    if (PUNCTUATION.test(before) === PUNCTUATION.test(after)) return run;
    return PUNCTUATION.test(before) ? JOINER + run : run + JOINER;
  });
}
