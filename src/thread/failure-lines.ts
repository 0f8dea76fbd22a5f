/**
 * The ascending indexes of at most `most` lines that say why a command failed. Each line is given a role by its shape,
 * which tools share far more than their layouts, and then one failure is told from the lines around its cause.
 */
export function failureLines(lines: readonly string[], most: number): number[] {
  const filled = [...lines.keys()].filter((index) => /\S/.test(lines[index] ?? ''));
  if (filled.length <= most) return filled;
  const lineAt = (index: number): Line => {
    const text = lines[index]?.slice(0, LONGEST) ?? '';
    return { index, text, role: roleOf(text) };
  };
  // Of a huge output, only what surrounds the first failure and the end are read closely.
  const isFailure = is('test', 'error', 'exception');
  const first = filled.findIndex((index) => ALARM.test(lines[index] ?? '') && isFailure(lineAt(index)));
  const near = filled.filter((_, n) => Math.abs(n - first) < REACH || n >= filled.length - REACH);
  const ranked = rank(near.map(lineAt));
  return [...new Set(ranked.flatMap((line) => line?.index ?? []))].slice(0, Math.max(0, most)).sort((a, b) => a - b);
}

/** A line's role shows in its start, and this bounds what any pattern costs. */
const LONGEST = 240;
const REACH = 2000;
const ALARM = /error|exception|fa(?:il|tal)|not ok|panic|not found|[✖✗✘×✕●]/i;
const PLACE = String.raw`[^\s:()]*\.[a-z]\w{0,5}(?::\d+(?::\d+)?|\(\d+,\d+\))`;

const anyOf = (...shapes: (RegExp | string)[]) =>
  new RegExp(shapes.map((shape) => (typeof shape === 'string' ? shape : shape.source)).join('|'));

/** The first role that fits is the line's. The patterns see it without its indent. */
const ROLES = [
  // What ends a failure's lines: another test, or a warning.
  [
    'break',
    anyOf(
      /^(?:[✓✔√↓▶﹣] |ok\b|PASS|--- (?:PASS|SKIP)|=== [A-Z]+ |# Subtest|std(?:out|err) \|)/,
      /\.\.\. (?:ok|ignored|skipped)|\s(?:PASSED|SKIPPED|XFAIL)\b|^[=-]+ (?:Captured|warnings|short test)/,
      /^(?:\S+ ){0,2}(?:\w*[Ww]arning|\[?WARN(?:ING)?|warn)\b/,
    ),
  ],
  [
    'count',
    anyOf(
      /^(?:[#ℹ] fail [1-9]|Found \d+ errors?|FAILED \(|test result: FAILED|error: could not compile|✖ \d+ problems?)/,
      /^(?:Tests:? +|[=!]+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|failing|failures?|errors?)\b/,
    ),
  ],
  [
    'wrapper',
    anyOf(
      /^(?:npm (?:error|ERR!)|g?make(?:\[\d+\])?: (?:\*\*\* \[|Leaving|Entering)|ELIFECYCLE|error Command failed)/,
      /^(?:collect2: |error: (?:test failed, to rerun|aborting due)|Some errors have|For more information|Node\.js v)/,
      /^(?:FAIL(?:$|\t)|● Console|exit status \d|✖ failing tests|ninja: build stopped)/,
    ),
  ],
  [
    'test',
    anyOf(
      /^(?:not ok\b|[✖✗✘×✕●] |\d+\) |(?:--- )?FAIL(?:ED)?\b|ERROR: \w+ \()/,
      /^_{2,} .* _{2,}$|^-{4} \S+ stdout|(?:\.\.\.|::\S+) FAIL/,
    ),
  ],
  // The line of a code excerpt that is pointed at, or the pointer's label.
  ['mark', /^\|.*\^ \w|^> ?\d+ +[|│]|^> {3}/],
  [
    'noise',
    anyOf(
      /^[-=_~^.{}[\](),;⎯─ ]+$/,
      /^\d* *[|│]|^(?:\S+ |= )?(?:note|help):|^[-+] (?:[Ee]xpected|Received|actual)\b|^(?:stack backtrace|throw)\b/,
      /^(?:code|name|operator|failureType|generatedMessage|duration_ms|location|stack): /,
    ),
  ],
  ['error', anyOf(/^(?:\S+ (?:- )?){0,2}(?:fatal error|error|fatal)(?:\[\w+\]| [A-Z]+\d+)?:/, /undefined reference/)],
  [
    'exception',
    anyOf(
      /^(?:Uncaught |Caused by: )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
      /^(?:E {3}|panic:|thread '.* panicked|Exception in thread|expect\(\w+\)\.)/,
      /: (?:command )?not found|Segmentation fault|make(?:\[\d+\])?: \*\*\* /,
    ),
  ],
  [
    'library',
    anyOf(
      /node_modules|node:\w|(?:site|dist)-packages|\/lib\/python\d|<frozen /,
      /\/rustc\/|\/src\/(?:runtime|testing)\/\S+\.(?:go|s):|^at (?:java|jdk|org\.junit)\./,
    ),
  ],
  // Python names its frames before the exception, and everything else after.
  ['caller', anyOf(/^File ".*", line \d/, `^${PLACE}: in `)],
  ['place', anyOf(`^(?:(?:at|❯) (?:.*[ (])?|--> |\\S+ \\()?(?:file:)?${PLACE}\\)?(?:: ?\\w*| \\+0x\\w+)?$`)],
  ['remark', anyOf(`^${PLACE}:? `)],
  ['comparison', /^\S+ !==? \S+$/],
  ['difference', /^[-+] /],
  ['value', /^(?:[Ee]xpected|[Aa]ctual|Received|left|right|got|want|have)\b[\w ]{0,9}(?::\s*\S| \()/],
  ['complaint', /\b(?:error|fail(?:ed|ure)|fatal|cannot|can't|could not|unable to|denied|refused|no such|invalid)\b/i],
] as const;

type Role = (typeof ROLES)[number][0] | 'text';
type Line = { readonly index: number; readonly text: string; readonly role: Role };
/** Lines from the most telling to the least. */
type Ranked = (Line | undefined)[];

function roleOf(text: string): Role {
  const trimmed = text.trim();
  return ROLES.find(([, shape]) => shape.test(trimmed))?.[0] ?? 'text';
}

const is =
  (...roles: Role[]) =>
  (line: Line) =>
    roles.includes(line.role);
const isCause = is('error', 'exception', 'remark');

function rank(lines: readonly Line[]): Ranked {
  const count = lines.findLast(is('count'));
  const sections = sectionsOf(lines);
  // Runners list the names first and explain later, and what passing tests logged is no cause.
  const told = sections.find((section) => section[0]?.role === 'test' && section.some(isCause));
  const test = told?.[0] ?? lines.find(is('test'));
  const at = sections.findIndex((section) => section[0] === test);
  // `go test -v` gives the name after the message.
  const before = sections[at - 1];
  const scope = told ?? (before?.some(is('remark')) ? before : lines);
  // A compiler's first error causes the rest, whereas a program dies of its last exception.
  const cause =
    told?.find(is('error', 'exception')) ??
    scope.find(is('error')) ??
    scope.findLast(is('exception')) ??
    scope.find(is('remark'));
  if (!cause) {
    const named = sections[at]?.filter((line) => line.role !== 'noise' && line.role !== 'wrapper');
    return [
      test,
      count,
      ...(named ?? []),
      ...unexplained(test ? lines.filter((line) => line.role !== 'break') : lines),
    ];
  }

  const { needed, spare } = explain(cause, sections.find((section) => section.includes(cause)) ?? []);
  const [first, ...rest] = needed;
  // A Rust panic's own line names its test.
  const name = cause.text.includes('panicked at') ? [] : [test];
  const isCrash = cause.role === 'exception' && !told;
  const others = scope.flatMap((line, n) =>
    line.role === cause.role && !isCrash && saysSomething(line)
      ? [line, ...scope.slice(n + 1, n + 2).filter(isArrow)]
      : [],
  );
  // The cause may be something that the program logged and survived, so how it ended counts too.
  const ending = test ? [] : [lines.findLast(is('exception')), ...lines.slice(-1).filter(is('text', 'complaint'))];
  return [first, ...name, ...rest, count, test, ...spare, ...ending, ...others];
}

function sectionsOf(lines: readonly Line[]): Line[][] {
  const sections: Line[][] = [];
  const starts = is('test', 'break', 'count');
  for (const line of lines) {
    if (sections.length === 0 || starts(line)) sections.push([]);
    sections.at(-1)?.push(line);
  }
  return sections;
}

/** TAP's `error: |-` only announces the message. */
const saysSomething = (line: Line) => !line.text.endsWith('|-');

const isArrow = (line: Line) => line.text.trimStart().startsWith('--> ');
const isExcerpt = (line: Line) => /^ *\d+ \| /.test(line.text);
const HAS_PLACE = new RegExp(PLACE);

function explain(cause: Line, section: readonly Line[]): { needed: Ranked; spare: Ranked } {
  const at = section.indexOf(cause);
  const before = section.slice(section.slice(0, at).findLastIndex(isCause) + 1, at);
  const next = section.findIndex((line, n) => n > at && isCause(line) && !line.text.startsWith('E '));
  const after = section.slice(at + 1, next < 0 ? undefined : next);

  const message = /(?::|\|-)$/.test(cause.text) ? after.slice(0, 1).find(is('text', 'complaint')) : undefined;
  // Runners give the values in several forms, of which one is enough.
  const form = after.find(is('comparison', 'difference', 'value'))?.role;
  const values = after.filter((line) => line.role === form);
  const otherSide = values.find((line) => line.text.trim()[0] !== values[0]?.text.trim()[0]) ?? values[1];
  const callers = before.filter(is('caller')).reverse();
  const nearest = after.find(is('place')) ?? before.findLast(is('place'));
  const place = callers[0] ?? (HAS_PLACE.test(cause.text) ? undefined : nearest);
  const source = callers[0]
    ? before[before.indexOf(callers[0]) + 1]
    : (before.findLast(is('mark')) ?? after.find(is('mark')) ?? after.slice(0, 1).find(isExcerpt));
  // Under a bare `error: |-`, a heading such as "Expected values to be equal:" is worth less than the values.
  const lead = saysSomething(cause) ? [cause, message] : [values[0] ?? message ?? cause];
  return {
    needed: [...lead, values[0], otherSide, place],
    spare: [message, source, ...values, ...callers.slice(1, 3)],
  };
}

/** The last complaints, and then the last lines that are not a wrapper's. */
function unexplained(lines: readonly Line[]): Ranked {
  const backwards = [...lines].reverse();
  const own = backwards.filter((line) => line.role !== 'wrapper');
  // When npm itself fails, its reason is the first of its lines that is no field.
  const npm = lines.find(({ text }) => /^npm (?:error|ERR!) (?!code|errno|syscall|path)\S/.test(text));
  return [...own.filter(is('complaint')).slice(0, 2), npm, ...own, ...(npm || own.length > 0 ? [] : backwards)];
}

/** Whether an output ends with a count of failures, as that of a test run does whose exit code a pipe has hidden. */
export const countsFailures = (lines: readonly string[]) =>
  lines.slice(-20).some((line) => roleOf(line.slice(0, LONGEST)) === 'count');
