/** What a command reads, lists or searches. No paths means the thread's folder, or the output of the look before. */
export type Look = {
  readonly kind: 'read' | 'list' | 'search';
  readonly paths: readonly string[];
  readonly query?: string;
};

const LONGEST_COMMAND = 10_000;

/**
 * The looks of a shell script, or `undefined` unless it provably does nothing else. Such a script is shown without its
 * text, so syntax, programs and options are all allow-lists.
 */
export function looksOf(command: string): readonly Look[] | undefined {
  const pipelines = command.length > LONGEST_COMMAND ? undefined : pipelinesOf(command);
  const looks: Look[] = [];
  let folder = '';
  for (const pipeline of pipelines ?? []) {
    for (const [stage, words] of pipeline.entries()) {
      const [name, target = '', ...rest] = words.map(({ text }) => text);
      if (name === 'echo' || name === 'true' || name === 'pwd') continue;
      if (name === 'cd' && pipeline.length === 1 && /^[^-+]/.test(target) && rest.length === 0) {
        folder = within(folder, target);
        continue;
      }
      const look = lookOf(words);
      if (!look) return undefined;
      if (look.paths.length > 0) looks.push({ ...look, paths: look.paths.map((path) => within(folder, path)) });
      else if (look.kind !== 'read') looks.push({ ...look, paths: folder && stage === 0 ? [folder] : [] });
      else if (stage === 0) return undefined;
    }
  }
  return looks.length > 0 ? looks : undefined;
}

function within(folder: string, path: string): string {
  if (folder === '' || folder === '.' || /^[/~]/.test(path)) return path;
  return path === '.' ? folder : `${folder.replace(/\/$/, '')}/${path.replace(/^\.\//, '')}`;
}

/** `mayBeOption`: the shell expands it, and a file with a name such as `-i` could make an option of it. */
type Word = { readonly text: string; readonly mayBeOption: boolean };

// shlex will not do: it drops the quotes that tell `|` from `'|'`, and takes `$(…)` for text.
// A continued line or a redirection must follow a space, or the shell would join it to the word before.
const SKIPPED = /[ \t]+(?:\\\n)?|#[^\n]*|(?<=[ \t])(?:[12]?> ?\/dev\/null|2>&1)(?=[ \t\n;|]|&&|$)/;
const PIECE = /'[^']*'|"(?:[^"\\$`]|\\[^\n]|\$(?=["|)]))*"|\\[^\n]|[^\s'"\\$`;&|<>()]/g;
const TOKEN = new RegExp(`${SKIPPED.source}|(&&|\\|\\|?|[;\\n])|((?:${PIECE.source})+)`, 'gy');

/** Each pipeline's commands, as words. Any expansion but a glob, and any redirection that keeps output, is refused. */
function pipelinesOf(script: string): Word[][][] | undefined {
  const pipelines: Word[][][] = [];
  let words: Word[] = [];
  let joiner = ';';
  let read = 0;
  for (const [token, operator, word] of `${script}\n`.matchAll(TOKEN)) {
    read += token.length;
    if (word) words.push(wordOf(word));
    if (!operator || (operator === '\n' && words.length === 0)) continue;
    if (words.length === 0) return undefined;
    if (joiner === '|') pipelines.at(-1)?.push(words);
    else pipelines.push([words]);
    words = [];
    joiner = operator;
  }
  return read > script.length && words.length === 0 && /[;\n]/.test(joiner) ? pipelines : undefined;
}

function wordOf(source: string): Word {
  let expands = false;
  const text = source.replace(PIECE, (piece) => {
    if (piece.startsWith("'")) return piece.slice(1, -1);
    if (piece.startsWith('"')) return piece.slice(1, -1).replace(/\\([$`"\\])/g, '$1');
    expands ||= /^[*?[{]/.test(piece);
    return piece.slice(-1);
  });
  return { text, mayBeOption: expands && /^[-*?[{]/.test(text) };
}

type Arguments = { readonly operands: readonly string[]; readonly options: ReadonlyMap<string, string> };
type Program = {
  /** Whole words that stand alone. */
  readonly flags: RegExp;
  /** Options whose value is the next word, or follows `=`. */
  readonly valued?: RegExp;
  /** None of its options, listed or not, writes or runs anything, so it may be given `*`. */
  readonly isHarmless?: true;
  readonly look: (given: Arguments) => Look | undefined;
};

function lookOf(words: readonly Word[]): Look | undefined {
  const texts = words.map(({ text }) => text);
  const nameLength = texts[0] === 'git' ? 2 : 1;
  const program = texts[0]?.includes(' ') ? undefined : PROGRAMS.get(texts.slice(0, nameLength).join(' '));
  if (!program || (!program.isHarmless && words.some((word) => word.mayBeOption))) return undefined;
  const given = argumentsOf(texts.slice(nameLength), program);
  return given && program.look(given);
}

function argumentsOf(words: readonly string[], { flags, valued }: Program): Arguments | undefined {
  const operands: string[] = [];
  const options = new Map<string, string>();
  const rest = words.values();
  for (const word of rest) {
    const [, name = word, attached] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    if (flags.test(word)) options.set(word, '');
    else if (valued?.test(name)) {
      const value = attached ?? rest.next().value;
      if (value === undefined) return undefined;
      options.set(name, options.get(name) ?? value);
    } else if (word === '--') operands.push(...rest);
    else if (word.startsWith('-')) return undefined;
    else operands.push(word);
  }
  return { operands, options };
}

const anyOf = (alternatives: string) => new RegExp(`^(?:${alternatives.trim().split(/\s+/).join('|')})$`);

const read = ({ operands }: Arguments): Look => ({ kind: 'read', paths: operands });
const list = ({ operands }: Arguments): Look => ({ kind: 'list', paths: operands });
/** For what only reshapes a pipe. A second operand of `uniq` is a file to write. */
const filter = (given: Arguments) => (given.operands.length === 0 ? read(given) : undefined);
const named = (query: string | undefined, paths: readonly string[]): Look =>
  query === undefined ? { kind: 'list', paths } : { kind: 'search', paths, query };

function grep(given: Arguments): Look | undefined {
  if (given.options.has('--files')) return list(given);
  const pattern = given.options.get('-e') ?? given.options.get('--regexp');
  const [query, ...paths] = pattern === undefined ? given.operands : [pattern, ...given.operands];
  return query === undefined ? undefined : named(query, paths);
}

const ADDRESS = String.raw`(?:\+?\d+|\$|/(?:[^/\\\n[]|\\[^\n[]|\[[\w ^-]+\])+/)`;
const PRINT = `${ADDRESS}(?:,${ADDRESS})? ?[pq]`;
const PRINTING_SCRIPT = new RegExp(`^${PRINT}(?:; ?${PRINT})*;?$`);

function sed({ operands: [script = '', ...paths] }: Arguments): Look | undefined {
  return PRINTING_SCRIPT.test(script) ? { kind: 'read', paths } : undefined;
}

function find({ operands, options }: Arguments): Look | undefined {
  // Unlike the others, it goes on reading options after `--`.
  if (operands.some((operand) => operand.startsWith('-'))) return undefined;
  return named(options.get('-name') ?? options.get('-iname'), operands);
}

const HEAD: Program = {
  flags: anyOf(String.raw`-[qv] -[nc]?[-+]?\d+`),
  valued: anyOf('-[nc] --lines --bytes'),
  isHarmless: true,
  look: read,
};
const GREP: Program = {
  flags: anyOf(String.raw`-[abcEFGhHiIlLnoPqrRsvwx]+ -[ABCm]?\d+ --colou?r(=\w+)? --line-number --recursive
    --ignore-case --fixed-strings --extended-regexp --files-with-matches --count --cached --untracked`),
  valued: anyOf('-[ABCem] --regexp --include --exclude --exclude-dir --context --max-count'),
  look: grep,
};
const FD: Program = {
  flags: anyOf(String.raw`-[aFgHiILpsu]+ -t[dfl] -d\d+ --hidden --no-ignore --glob --full-path --absolute-path`),
  valued: anyOf('-[deEt] --max-depth --extension --exclude --type --color --max-results'),
  look: ({ operands: [query, ...paths] }) => named(query === '.' ? undefined : query, paths),
};

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    cat: { flags: anyOf('-[AbeEnstTv]+'), isHarmless: true, look: read },
    head: HEAD,
    tail: HEAD,
    nl: { flags: anyOf(String.raw`-b[at] -[vw]\d+`), valued: anyOf('-[bnsvw]'), isHarmless: true, look: read },
    sed: { flags: anyOf('-[nE]+'), look: sed },
    ls: {
      flags: anyOf(String.raw`-[1aAdFGhilLnprRsSt]+ --all --colou?r(=\w+)? --group-directories-first`),
      isHarmless: true,
      look: list,
    },
    tree: {
      flags: anyOf('-[adfFhi]+ --dirsfirst --gitignore --noreport --prune'),
      valued: anyOf('-[ILP]'),
      look: list,
    },
    grep: { ...GREP, isHarmless: true },
    'git grep': GREP,
    rg: {
      flags: anyOf(String.raw`-[acFHiIlLnNoPqsSuUvwx]+ -[ABCm]\d+ -[gtT][\w!*].* --files --hidden --follow --count
        --no-(heading|filename|messages|ignore|ignore-vcs|line-number) --line-number --with-filename --heading --column
        --(ignore|smart)-case --case-sensitive --fixed-strings --word-regexp --files-with-matches --files-without-match
        --only-matching --invert-match --multiline --pcre2 --count-matches --json --vimgrep --stats --trim`),
      valued: anyOf(`-[ABCegmMtT] --regexp --i?glob --type(-not)? --(after-|before-)?context --color --sortr?
        --max-(count|depth|columns|filesize)`),
      look: grep,
    },
    find: {
      flags: anyOf('[()!] -[aLo] -not -and -or -print -prune -empty -ls'),
      valued: anyOf('-i?(name|path|regex) -type -(max|min)depth -size -mtime -mmin -newer -printf'),
      look: find,
    },
    fd: FD,
    fdfind: FD,
    wc: { flags: anyOf('-[clmw]+'), look: filter },
    sort: { flags: anyOf(String.raw`-[fhnruV]+ -k[\d,nr]+ -t.`), valued: anyOf('-[kt]'), look: filter },
    uniq: { flags: anyOf('-[cdiu]+'), look: filter },
    cut: { flags: anyOf(String.raw`-[cf][\d,-]+ -d.`), valued: anyOf('-[cdf]'), look: filter },
  } satisfies Record<string, Program>),
);
