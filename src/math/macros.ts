// Macros are expanded here, once, so that no engine is ever given a definition that lasts.
import { COMMANDS } from './standard-names.ts';
import { joinTokens, MAX_FORMULA_BYTES, TokenStream, tokenize, withoutComments } from './tokens.ts';
import { UNIT_COMMANDS } from './units.ts';

export interface Macro {
  readonly body: string;
  readonly count: number;
  /** The first argument is optional, and this without it. */
  readonly preset?: string;
}

/** By name, with its backslash. */
export type Macros = Readonly<Record<string, Macro>>;

export const NO_MACROS: Macros = {};

const LIMITS = { macros: 500, bodyLength: 4096, resultLength: MAX_FORMULA_BYTES };
/** The tokens that may be moved for a formula. It grows with the source, so a document's cost stays linear. */
const budgetFor = (tex: string) => 16_384 + 32 * tex.length;

const DEFINER = /\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)(?![a-zA-Z])/;
/** Every formula is built of these, so a new meaning for one ends with the formula that gives it. */
const STRUCTURAL =
  /^\\(?:[dt]?frac|sqrt|binom|left|middle|right|begin|end|over|sum|prod|int|lim|text|operatorname|math[a-z]+|q?quad|relax)$/;

/** Whatever defines a macro holds one of these. */
export const DEFINING_WORDS = ['newcommand', 'providecommand', 'DeclareMathOperator', '\\def', '\\gdef'];

/** False only for text that surely defines nothing. */
export const mayDefine = (text: string) => DEFINER.test(text);

/**
 * A formula without its definitions, and with macros and units written out; and the macros that hold after it.
 * One that is broken or passes a limit stays as it was written, and defines nothing.
 */
export function expandMacros(tex: string, macros: Macros): { tex: string; macros: Macros } {
  const isOurs = (name: string) => name in macros || UNIT_COMMANDS.has(name) || mayDefine(name);
  if (!tex.match(/\\[a-zA-Z]+/g)?.some(isOurs)) return { tex, macros };
  try {
    return expand(tex, macros);
  } catch (error) {
    if (error instanceof SyntaxError) return { tex, macros };
    throw error;
  }
}

function expand(source: string, before: Macros): { tex: string; macros: Macros } {
  const stream = new TokenStream(withoutComments(source));
  const defined = new Map<string, Macro>();
  const result: string[] = [];
  const room = () => budgetFor(source) - stream.work;
  for (let token = stream.next(); token !== undefined; token = stream.next()) {
    if (room() < 0) throw new SyntaxError('The macros do not end.');
    const macro = defined.get(token) ?? before[token];
    if (macro) stream.putBack(bodyOf(macro, stream, room()));
    else if (mayDefine(token)) {
      const [name, fresh] = readDefinition(token, stream);
      const isKnown = defined.has(name) || name in before || COMMANDS.has(name.slice(1));
      if (token !== '\\providecommand' || !isKnown) defined.set(name, fresh);
    } else {
      const written = UNIT_COMMANDS.get(token)?.(stream);
      if (written === undefined) result.push(token);
      else stream.putBack(tokenize(written));
    }
  }
  const tex = joinTokens(result).trim();
  if (tex.length > LIMITS.resultLength) throw new SyntaxError('The formula grows too long.');
  const lasting = [...defined].filter(([name]) => !STRUCTURAL.test(name));
  if (lasting.length === 0) return { tex, macros: before };
  const kept = Object.entries(before).filter(([name]) => !defined.has(name));
  return { tex, macros: Object.fromEntries([...kept, ...lasting].slice(-LIMITS.macros)) };
}

function bodyOf({ body, count, preset }: Macro, stream: TokenStream, room: number): string[] {
  const values = Array.from({ length: count }, (_, at) =>
    at === 0 && preset !== undefined ? (stream.optional() ?? tokenize(preset)) : stream.argument(),
  );
  const tokens = tokenize(body);
  const filled: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token = '', next] = [tokens[at], tokens[at + 1]];
    const value = token !== '#' ? undefined : next === '#' ? ['#'] : values[Number(next) - 1];
    if (value) at++;
    for (const each of value ?? [token]) filled.push(each);
    if (filled.length > room) throw new SyntaxError('The macros do not end.');
  }
  stream.work += tokens.length + (preset?.length ?? 0);
  return filled;
}

function readDefinition(definer: string, stream: TokenStream): [name: string, macro: Macro] {
  const star = stream.take('*') ? '*' : '';
  const name = stream.argument().join('').trim();
  if (!/^\\[a-zA-Z]+$/.test(name) || mayDefine(name)) throw new SyntaxError('That cannot be defined.');
  const count = definer.endsWith('def') ? parameterCount(stream) : Number(stream.optional()?.join('') ?? 0);
  const preset = stream.optional()?.join('');
  const written = joinTokens(stream.argument());
  const body = definer === '\\DeclareMathOperator' ? `\\operatorname${star}{${written}}` : written;
  const strays = [...body.matchAll(/\\.|##|#(\d)(?![\da-fA-F]{2})/g)].some(([, number]) => Number(number) > count);
  if (!/^\d$/.test(`${count}`) || strays || body.length + (preset?.length ?? 0) > LIMITS.bodyLength)
    throw new SyntaxError('The definition is broken.');
  return [name, { body, count, ...(preset !== undefined && { preset }) }];
}

/** Only `#1#2…` is understood, and no delimiter between them. */
function parameterCount(stream: TokenStream): number {
  let count = 0;
  while (stream.take('#')) if (!stream.take(`${++count}`)) throw new SyntaxError('The parameters are out of order.');
  if (stream.peek() !== '{') throw new SyntaxError('A parameter has a delimiter.');
  return count;
}
