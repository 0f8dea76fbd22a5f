// Tells which of a text's links lead to files, and to which lines.

export interface FileTarget {
  /** As written: absolute, relative, or from `~`. */
  readonly path: string;
  readonly line?: number;
  readonly column?: number;
  readonly lastLine?: number;
  /** A heading's `#name`. */
  readonly anchor?: string;
}

const PLACE = /(?::|#L)(\d{1,9})(?:[:C](\d{1,9}))?(?:[-–]L?(\d{1,9})(?:[:C]\d{1,9})?)?$/;
const ANCHOR = /(?<=\.\w{1,9})#[^/#]+$/;
const LOCAL_URL = /^file:(?:\/\/(?:localhost)?)?(?=\/(?!\/))/i;
const ELSEWHERE = /^(?:[a-z][a-z\d+.-]*:|\/\/|[#?]|www\.)/i;

/** Takes `:12`, `:12:5`, `:12-20`, `#L12` or `#L12-L20` off the end. */
export function splitPlace(text: string): FileTarget {
  const place = PLACE.exec(text);
  if (!place) return { path: text };
  const [line, column, lastLine] = place.slice(1).map((digits) => Number(digits) || undefined);
  return { path: text.slice(0, place.index), line, column, lastLine };
}

/** What follows a file's name, such as `:12-20`. */
export function placeText({ line, column, lastLine = 0, anchor = '' }: FileTarget): string {
  if (!line) return anchor;
  return lastLine > line ? `:${line}-${lastLine}` : `:${line}${column ? `:${column}` : ''}`;
}

/** The file that a link's target names, if it names one on this machine. */
export function fileTarget(href: string): FileTarget | undefined {
  const target = splitPlace(href.replace(LOCAL_URL, ''));
  const anchor = ANCHOR.exec(target.path);
  const path = target.path.slice(0, anchor?.index);
  // A bare word is a file when it is written like `Makefile`, and not like the `localhost` of `localhost:3000`.
  if (ELSEWHERE.test(path) || !/[./]|^[A-Z]/.test(path) || /^[\d.]+$/.test(path)) return undefined;
  return { ...target, path: decoded(path), anchor: anchor?.[0] };
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // The percent sign is part of the name.
    return path;
  }
}

/** Whether `label` is no more than the end of `path`. */
export function namesFile(label: string, path: string): boolean {
  const bare = (text: string) => `/${text.replace(/^\.?\/|\/$/g, '')}`;
  return bare(path).endsWith(bare(label));
}

// An escape or a code span, which is passed over, or a link or picture whose target has no brackets.
const BARE_TARGET = /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(!?)\[([^[\]]*)\]\(((?:[^<>()"\n]|\([^<>()\n]*\))+)\)/g;
const PICTURE = /\.(?:png|jpe?g|webp|gif|svg)$/i;
const PATH = /^(?:file:|~|\.{1,2})?\/|^[\w.-]+\/\S.*\.[a-z]\w*$/i;

/** CommonMark wants angle brackets around a path with spaces, and models leave them out. */
export function bracketPaths(text: string): string {
  if (!text.includes('](')) return text;
  return text.replace(BARE_TARGET, (whole, _ticks, bang: string, label: string, written = '') => {
    const target = written.trim();
    // In `handlers[name](event, state.id)` there is no path, and in `(/a.md 'Title')` no space in one.
    if (!target.includes(' ') || / (?:'[^']*'|\([^()]*\))$/.test(target)) return whole;
    const { path } = splitPlace(target);
    const isNamed = namesFile(splitPlace(label.replaceAll('`', '')).path, path);
    return (bang ? PICTURE.test(target) : isNamed || PATH.test(path)) ? `${bang}[${label}](<${target}>)` : whole;
  });
}
