// The commands of siunitx, written out in TeX that every engine has, since many installs lack that package.
import { joinTokens, TokenStream } from './tokens.ts';

const table = (list: string) =>
  new Map(
    list
      .trim()
      .split(/\s+/)
      .map((pair) => [`\\${pair.split('=')[0]}`, pair.split('=')[1] ?? pair]),
  );

const PREFIXES = table(String.raw`
  quecto=q ronto=r yocto=y zepto=z atto=a femto=f pico=p nano=n micro=\mu{} milli=m centi=c deci=d deca=da deka=da
  hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y ronna=R quetta=Q kibi=Ki mebi=Mi gibi=Gi tebi=Ti`);

/** An entry with no `=` is its own symbol. */
const UNITS = table(String.raw`
  metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd becquerel=Bq coulomb=C farad=F
  gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=\Omega{} pascal=Pa radian=rad siemens=S
  sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb degreeCelsius={}^{\circ}C celsius={}^{\circ}C
  degree={}^{\circ} arcminute={}' arcsecond={}'' percent=\% astronomicalunit=au bel=B decibel=dB dalton=Da day=d
  electronvolt=eV hectare=ha hour=h litre=L liter=L minute=min neper=Np tonne=t angstrom=\mathring{A} barn=b
  atomicmassunit=u knot=kn parsec=pc lightyear=ly year=yr byte=B calorie=cal atmosphere=atm molar=M gauss=G
  bar bit mmHg m km dm cm mm nm pm fm um=\mu{}m g kg mg ng ug=\mu{}g s ms ns ps fs us=\mu{}s mol mmol kmol umol=\mu{}mol
  A kA mA nA pA uA=\mu{}A L mL uL=\mu{}L l ml Hz kHz MHz GHz THz N kN MN Pa kPa MPa GPa V kV mV uV=\mu{}V
  W kW MW GW mW uW=\mu{}W J kJ mJ eV meV keV MeV GeV TeV kWh F pF nF uF=\mu{}F H mH C T mT K dB
  kohm=k\Omega{} Mohm=M\Omega{} mohm=m\Omega{}`);

const POWERS_BEFORE = table('square=2 cubic=3');
const POWERS_AFTER = table('squared=2 cubed=3');

interface Factor {
  symbol: string;
  power: string;
  readonly isDivisor: boolean;
}

function unit(tokens: readonly string[], options: string): string {
  const stream = new TokenStream(joinTokens(tokens));
  const factors: Factor[] = [];
  let coming = { symbol: '', power: '', isDivisor: false };
  /** Whether the last factor is literal text, which more of it continues. */
  let isLiteral = false;
  for (let token = stream.next(); token !== undefined; token = stream.next()) {
    const last = factors.at(-1);
    const argument = () => joinTokens(stream.argument());
    if (token === '\\per') coming.isDivisor = true;
    else if (PREFIXES.has(token)) coming.symbol += PREFIXES.get(token);
    else if (POWERS_BEFORE.has(token) || token === '\\raiseto') coming.power = POWERS_BEFORE.get(token) ?? argument();
    else if (last && (POWERS_AFTER.has(token) || token === '\\tothe' || token === '^'))
      last.power = POWERS_AFTER.get(token) ?? argument();
    else if (last && token === '\\of') last.symbol += `_{${argument()}}`;
    else if (token === '.' || token === '~') isLiteral = false;
    else if (token.trim() !== '') {
      const known = UNITS.get(token);
      const text = known ?? (token === '{' ? `{${joinTokens(stream.until('}'))}}` : token.replace(/^\\\w+$/, '$& '));
      const joins = token === '/' || token === ')' || /[/(]$/.test(last?.symbol ?? '') || (isLiteral && !known);
      const isPlain = !coming.symbol && !coming.power && !coming.isDivisor;
      if (last && joins && isPlain && !last.power) last.symbol += text;
      else factors.push({ ...coming, symbol: coming.symbol + text });
      coming = { symbol: '', power: '', isDivisor: false };
      isLiteral = !known;
    }
  }
  if (coming.symbol) factors.push(coming);
  return `\\mathrm{${product(factors, /per-mode\s*=\s*(?:symbol|fraction)/.test(options))}}`;
}

function product(factors: readonly Factor[], withSlash: boolean): string {
  const written = (some: readonly Factor[], negates: boolean) =>
    some
      .map(({ symbol, power, isDivisor }, at) => {
        const exponent = isDivisor && negates ? `-${power || 1}`.replace('--', '') : power;
        const isTight = at === 0 || /^[/)]/.test(symbol) || some[at - 1]?.symbol.endsWith('/');
        return `${isTight ? '' : '\\,'}${symbol}${exponent && `^{${exponent}}`}`;
      })
      .join('');
  const [above, below] = [factors.filter((one) => !one.isDivisor), factors.filter((one) => one.isDivisor)];
  if (!withSlash || below.length === 0) return written(factors, true);
  return `${written(above, false) || 1}/${below.length > 1 ? `(${written(below, false)})` : written(below, false)}`;
}

const NUMBER = /^([^\d.,]{0,12})(\d*)(?:[.,](\d+))?(\(\d+\))?(?:\\pm([\d.]+))?(?:[eEdD]\+?(-?\d+))?$/;

/** `beforeUnit` puts a value and its uncertainty in brackets. What is no number stays as it is. */
function number(tokens: readonly string[], beforeUnit = false): string {
  const source = tokens
    .join('')
    .replace(/\s|\\,/g, '')
    .replace(/\+-|±/g, '\\pm');
  if (/^[+-]?[eE]-?\d+$/.test(source)) return source.replace(/[eE](.*)/, '10^{$1}');
  const [, sign, whole = '', decimals = '', digits = '', spread, exponent] = NUMBER.exec(source) ?? [];
  // A comma before three digits may be either kind of separator, so it is left to the reader.
  if (sign === undefined || source.length > 100 || /,\d{3}(?!\d)/.test(source) || !/\d/.test(source))
    return joinTokens(tokens).replaceAll(',', '{,}');
  const left = whole.length > 4 ? whole.replace(/\B(?=(?:\d{3})+$)/g, '\\,') : whole || '0';
  const right = decimals.length > 4 ? decimals.replace(/\d{3}(?=\d)/g, '$&\\,') : decimals;
  const value = `${sign}${left}${right && `.${right}`}${digits}${spread ? `\\pm ${spread}` : ''}`;
  const held = spread && (exponent || beforeUnit) ? `(${value})` : value;
  return exponent ? `${held}\\times 10^{${Number(exponent)}}` : held;
}

function quantity(value: readonly string[], symbol: string): string {
  const isAngle = /^\\mathrm\{\{\}(?:\^\{\\circ\}|'+)\}$/.test(symbol);
  return `${number(value, true)}${isAngle ? symbol.slice('\\mathrm{{}'.length, -1) : `\\,${symbol}`}`;
}

const parts = (tokens: readonly string[], mark: RegExp) =>
  joinTokens(tokens)
    .split(mark)
    .map((part) => [part.trim()]);

const range = (values: string[]) => values.join('\\text{ to }');
const list = (values: string[]) =>
  [values.slice(0, -1).join(',\\ '), ...values.slice(-1)].filter(Boolean).join('\\text{ and }');
const times = (values: string[]) => values.join('\\times ');

/** Reads a command's arguments and gives its TeX. Nothing means that it is not ours, and nothing was read. */
type Command = (stream: TokenStream) => string | undefined;

const command =
  (write: (stream: TokenStream, options: string) => string): Command =>
  (stream) =>
    `\\ensuremath{${write(stream, stream.optional()?.join('') ?? '')}}`;

function several(read: (stream: TokenStream) => string[][], join: (values: string[]) => string, hasUnit: boolean) {
  return command((stream, options) => {
    const values = read(stream);
    if (values.length > 32) throw new SyntaxError('The list is too long.');
    const symbol = hasUnit && unit(stream.argument(), options);
    return join(values.map((value) => (symbol ? quantity(value, symbol) : number(value))));
  });
}

const two = (stream: TokenStream) => [stream.argument(), stream.argument()];
const listed = (stream: TokenStream) => parts(stream.argument(), /;/);
const multiplied = (stream: TokenStream) => parts(stream.argument(), /x/);

const valueWithUnit = command((stream, options) => {
  const value = stream.argument();
  const before = joinTokens(stream.optional() ?? []);
  return before + quantity(value, unit(stream.argument(), options));
});

/** The physics package's \qty sizes brackets. It takes one argument, where that of siunitx takes two. */
const qty: Command = (stream) => {
  const opener = stream.peek() ?? '';
  const closer = { '(': ')', '[': ']', '|': '|', '{': '}' }[opener];
  if (!closer) return undefined;
  stream.take(opener);
  const inside = stream.until(closer);
  const isUnit =
    stream.peek() === '{' && (opener === '{' || (opener === '[' && /^[a-z -]{4,}(?:[=,]|$)|^$/.test(inside.join(''))));
  const brace = opener === '{' ? '\\' : '';
  if (!isUnit) return `\\left${brace}${opener}${joinTokens(inside)}\\right${brace}${closer}`;
  stream.putBack([opener, ...inside, closer]);
  return valueWithUnit(stream);
};

const angle = command((stream) =>
  listed(stream)
    .map((value, at) => (value[0] ? number(value) + (['^{\\circ}', "'", "''"][at] ?? '') : ''))
    .join(''),
);

const COMMANDS: [names: string, command: Command][] = [
  ['SI', valueWithUnit],
  ['qty', qty],
  ['si unit', command((stream, options) => unit(stream.argument(), options))],
  ['num', command((stream) => number(stream.argument()))],
  ['ang', angle],
  ['numrange', several(two, range, false)],
  ['SIrange qtyrange', several(two, range, true)],
  ['numlist', several(listed, list, false)],
  ['SIlist qtylist', several(listed, list, true)],
  ['numproduct', several(multiplied, times, false)],
  ['qtyproduct', several(multiplied, times, true)],
];

export const UNIT_COMMANDS: ReadonlyMap<string, Command> = new Map(
  COMMANDS.flatMap(([names, run]) => names.split(' ').map((name) => [`\\${name}`, run])),
);
