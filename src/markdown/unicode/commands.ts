import type { Alphabet } from './alphabets.ts';
import { chemistryTex } from './chemistry.ts';
import { environment } from './environments.ts';
import { atom, fenced, group, lines, type Node, only, type Role, roleOf, space } from './formula.ts';
import type { Reader } from './reader.ts';
import { ACCENTS, symbol } from './symbols.ts';

type Command = (reader: Reader) => Node;
type Divider = (top: Node[], bottom: Node[]) => Node;

const DIMENSION = / ?-?[\d.]{1,9} ?[a-z]{2}/y;
const OPTION = /\[[^\]]{0,80}\]/y;

const fraction: Divider = (top, bottom) => ({ kind: 'fraction', top, bottom });
const binomial: Divider = (top, bottom) => ({ kind: 'binomial', top, bottom });
const DIVIDERS = new Map<string, Divider>([
  ['\\over', fraction],
  ['\\choose', binomial],
  ['\\atop', (top, bottom) => lines([top, bottom])],
  ['\\brace', (top, bottom) => fenced('{', [lines([top, bottom])], '}')],
  ['\\brack', (top, bottom) => fenced('[', [lines([top, bottom])], ']')],
]);

/** A command that stands between its two arguments. */
export const infix = (token: string): Divider | undefined => DIVIDERS.get(token);

function delimiter(token: string): string {
  if (token === '.') return '';
  if (token === '<' || token === '>') return token === '<' ? '⟨' : '⟩';
  const known = symbol(token);
  return known?.kind === 'atom' ? known.text : token;
}

function leftRight(reader: Reader): Node {
  const open = delimiter(reader.scanner.rawArgument().trim());
  const body = reader.list('\\right');
  if (!reader.scanner.take('\\right')) return group([atom(open, 'open'), ...body]);
  return fenced(open, body, delimiter(reader.scanner.rawArgument().trim()));
}

function negated(reader: Reader): Node {
  const body = reader.argument();
  const lone = only(body);
  if (lone?.kind !== 'atom') return group([atom('¬'), fenced('(', body, ')')]);
  return lone.text === '|' ? atom('∤', 'relation') : atom(`${lone.text}\u0338`.normalize(), lone.role);
}

function stacked(base: Node[], sup: Node[], sub: Node[]): Node {
  return { kind: 'scripts', base: only(base) ?? group(base), sup, sub, limits: true };
}

function generalFraction(reader: Reader): Node {
  const [open = '', close = '', thickness = ''] = [0, 1, 2, 3].map(() => reader.scanner.rawArgument().trim());
  const [top, bottom] = [reader.argument(), reader.argument()];
  const body = Number.parseFloat(thickness) === 0 ? lines([top, bottom]) : fraction(top, bottom);
  return open || close ? fenced(delimiter(open), [body], delimiter(close)) : body;
}

function operatorName(reader: Reader): Node {
  const limits = reader.scanner.take('*');
  const body = reader.argument().map((node) => (node.kind === 'atom' ? atom(node.text.replace('−', '-')) : node));
  return { kind: 'group', role: 'name', limits, body };
}

function verbatim({ scanner }: Reader): Node {
  const quoted = scanner.match(/\*?([^\sa-z*]).{0,200}?\1/uy);
  return atom(quoted ? [...quoted.replace(/^\*/, '')].slice(1, -1).join('').replace(/\s/g, ' ') : '\\verb');
}

/** Passes over arguments that only set a colour, a size or a place, and then reads on. */
const dropping =
  (count: number, rest: Command): Command =>
  (reader) => {
    reader.scanner.match(/\*/y);
    reader.scanner.match(OPTION);
    for (let left = count; left > 0; left--) reader.scanner.rawArgument();
    return rest(reader);
  };
const nothing: Command = () => group([]);
const math: Command = (reader) => group(reader.argument());
const text: Command = (reader) => group(reader.textArgument());
const font =
  (alphabet: Alphabet): Command =>
  (reader) =>
    group(reader.argument(alphabet));
const classed =
  (role: Role): Command =>
  (reader) => ({ kind: 'group', role, body: reader.argument(), limits: role === 'name' });
const between =
  (open: string, close: string): Command =>
  (reader) =>
    fenced(open, reader.argument(), close);
const brace =
  (under: boolean): Command =>
  (reader) => ({ kind: 'brace', under, body: reader.argument(), label: [] });
const annotated =
  (under: boolean): Command =>
  (reader) => {
    const note = reader.argument();
    return stacked(reader.argument(), under ? [] : note, under ? note : []);
  };
const derivative =
  (sign: string): Command =>
  (reader) => {
    // The order appears twice, so it is kept as text: nested formulas would double at each level.
    const order = reader.scanner.match(OPTION)?.slice(1, -1).replace(/\s/g, '');
    const power = (base: Node): Node =>
      order ? { kind: 'scripts', base, sup: [atom(order)], sub: [], limits: false } : base;
    const first = reader.argument();
    const [of, by] = reader.scanner.peek() === '{' ? [first, reader.argument()] : [[], first];
    return fraction([power(atom(sign)), ...of], [atom(sign), power(only(by) ?? group(by))]);
  };

const SIZES = ['big', 'Big', 'bigg', 'Bigg']
  .flatMap((size) => ['', 'l', 'r', 'm'].map((side) => size + side))
  .join(' ');

const DEFINITIONS: [names: string, command: Command][] = [
  ['frac dfrac tfrac cfrac nicefrac sfrac', (reader) => fraction(reader.argument(), reader.argument())],
  ['binom dbinom tbinom', (reader) => binomial(reader.argument(), reader.argument())],
  ['genfrac', generalFraction],
  ['sqrt', (reader) => ({ kind: 'root', index: reader.optional(), body: reader.argument() })],
  ['left', leftRight],
  ['right', ({ scanner }) => atom(delimiter(scanner.rawArgument()))],
  ['middle', ({ scanner }) => atom(delimiter(scanner.rawArgument()), 'relation')],
  [SIZES, ({ scanner }) => group(/[.<>]/.test(scanner.peek()) ? [atom(delimiter(scanner.next()))] : [])],
  ['begin', environment],
  ['not', negated],
  ['operatorname', operatorName],
  ['verb', verbatim],
  ['text textrm textbf textit textsf texttt textup textsl textsc textnormal emph mbox hbox', text],
  ['mathrm mathbf mathit mathsf mathsfit mathtt mathnormal boldsymbol bm pmb bold mathord mathinner ensuremath', math],
  ['substack mathclap mathllap mathrlap vcenter shoveleft shoveright', math],
  ['clap llap rlap', text],
  ['mathbb mathbbm mathds Bbb', font('double')],
  ['mathcal mathscr cal', font('script')],
  ['mathfrak frak', font('fraktur')],
  ['mathop', classed('name')],
  ['mathbin', classed('binary')],
  ['mathrel', classed('relation')],
  ['mathopen', classed('open')],
  ['mathclose', classed('close')],
  ['mathpunct', classed('punctuation')],
  ['displaystyle textstyle scriptstyle scriptscriptstyle rm bf it sf tt boldmath limits nolimits', nothing],
  ['tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge', nothing],
  ['nonumber notag nobreak allowbreak mathstrut strut relax hfill hline centering qedhere', nothing],
  ['color label vphantom vspace cline', dropping(1, nothing)],
  ['textcolor href htmlId htmlClass htmlStyle', dropping(1, math)],
  ['colorbox raisebox', dropping(1, text)],
  ['fcolorbox', dropping(2, text)],
  ['smash', dropping(0, math)],
  ['mathchoice', dropping(3, math)],
  ['hspace mspace phantom hphantom', dropping(1, () => space(1))],
  [
    'kern mkern hskip mskip',
    ({ scanner }) => space((scanner.match(DIMENSION) ?? scanner.rawArgument()).includes('-') ? 0 : 1),
  ],
  ['boxed', (reader) => ({ kind: 'boxed', body: reader.argument() })],
  ['fbox framebox', (reader) => ({ kind: 'boxed', body: reader.textArgument() })],
  ['overbrace overbracket', brace(false)],
  ['underbrace underbracket', brace(true)],
  ['overset stackrel', annotated(false)],
  ['underset', annotated(true)],
  ['pmod', (reader) => group([space(1), fenced('(', [atom('mod'), space(1), ...reader.argument()], ')')])],
  ['pod', (reader) => group([space(1), fenced('(', reader.argument(), ')')])],
  ['mod', () => group([space(1), atom('mod'), space(1)])],
  ['bra Bra', between('⟨', '|')],
  ['ket Ket', between('|', '⟩')],
  ['braket Braket', braket],
  ['set Set', between('{', '}')],
  ['abs', between('|', '|')],
  ['norm', between('‖', '‖')],
  ['dv', derivative('d')],
  ['pdv', derivative('∂')],
  ['ce', (reader) => group(reader.parse(chemistryTex(reader.scanner.rawArgument())))],
  ['pu', text],
  ['rule', dropping(2, () => atom('▬'))],
  ['eqref', ({ scanner }) => atom(`(${scanner.rawArgument()})`)],
  ['cancelto', cancelTo],
  ['tag', tag],
];

function braket(reader: Reader): Node {
  const first = reader.argument();
  const divided = first.some((node) =>
    node.kind === 'atom' ? node.text === '|' : node.kind === 'fenced' && node.open === '|',
  );
  // The physics package takes the two halves as two arguments.
  const second = !divided && reader.scanner.peek() === '{' ? [atom('|'), ...reader.argument()] : [];
  return fenced('⟨', [...first, ...second], '⟩');
}

function cancelTo(reader: Reader): Node {
  const sup = [atom('→'), ...reader.argument()];
  return { kind: 'scripts', base: command('\\cancel', reader) ?? group([]), sup, sub: [], limits: false };
}

function tag(reader: Reader): Node {
  const bare = reader.scanner.take('*');
  const label = reader.textArgument();
  reader.setTag(bare ? label : [fenced('(', label, ')')]);
  return group([]);
}

let commands: Map<string, Command> | undefined;

function build(): Map<string, Command> {
  const accents = ACCENTS.map(([names, accent]): [string, Command] => [
    names,
    (reader) => ({ kind: 'accent', accent, body: reader.argument() }),
  ]);
  return new Map(
    [...DEFINITIONS, ...accents].flatMap(([names, run]) => names.split(' ').map((name) => [`\\${name}`, run])),
  );
}

/** Reads the arguments of a command and returns what it makes, or nothing for an unknown one. */
export function command(token: string, reader: Reader): Node | undefined {
  commands ??= build();
  const known = commands.get(token);
  if (known) return known(reader);
  const arrow =
    token === '\\xlongequal' ? symbol('=') : token.startsWith('\\x') ? symbol(`\\${token.slice(2)}`) : undefined;
  if (!arrow || roleOf(arrow) !== 'relation') return undefined;
  const under = reader.optional();
  return stacked([arrow], reader.argument(), under);
}
