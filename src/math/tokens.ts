/** A longer formula is shown as its source. */
export const MAX_FORMULA_BYTES = 32 << 10;

const TOKEN = /\\(?:begin|end)\s*\{[a-zA-Z]+\*?\}|\\[a-zA-Z]+|\\?[\s\S]/gu;

/** Splits TeX into commands and characters. `\begin{name}` and `\end{name}` are one token each. */
export function tokenize(tex: string): string[] {
  return tex.match(TOKEN) ?? [];
}

/** The parts of a `\begin{name}` or `\end{name}` token. */
export function environmentOf(token: string): { opens: boolean; name: string } | undefined {
  if (token.length < 7 || !token.endsWith('}')) return undefined;
  return { opens: token.startsWith('\\begin'), name: token.slice(token.indexOf('{') + 1, -1) };
}

/** A percent sign starts a comment only in a formula of several lines, and never after a number. */
export function withoutComments(source: string): string {
  if (!source.includes('\n')) return source;
  return source.replace(/\\[\s\S]|\d(?: |\\[,; ])?%|(%.*)/g, (match, comment) => (comment ? '' : match));
}

/** Source again. A command that came to stand before a letter is kept apart from it. */
export function joinTokens(tokens: readonly string[]): string {
  const runsOn = (token: string, next = '') => /^[a-zA-Z]/.test(next) && /^\\[a-zA-Z]+$/.test(token);
  return tokens.map((token, at) => (runsOn(token, tokens[at + 1]) ? `${token} ` : token)).join('');
}

/** Tokens to be read from the front, where a macro's body can be put back. */
export class TokenStream {
  /** The next token is last. */
  readonly #rest: string[];
  /** How many tokens have been read or put back, which is what bounds an expansion. */
  work = 0;

  constructor(tex: string) {
    this.#rest = tokenize(tex).reverse();
  }

  next(): string | undefined {
    this.work++;
    return this.#rest.pop();
  }

  /** The next token that is no blank. Nothing is read. */
  peek(): string | undefined {
    return this.#rest.findLast((token) => token.trim() !== '');
  }

  /** Reads up to and including the next token that is no blank, if it is this one. */
  take(token: string): boolean {
    if (this.peek() !== token) return false;
    while (this.next() !== token);
    return true;
  }

  putBack(tokens: readonly string[]): void {
    this.work += tokens.length;
    for (const token of tokens.toReversed()) this.#rest.push(token);
  }

  /** A group's content, or one token. It throws where there is neither. */
  argument(): string[] {
    if (this.take('{')) return this.until('}');
    const token = this.peek();
    if (token === undefined || token === '}') throw new SyntaxError('An argument is missing.');
    this.take(token);
    return [token];
  }

  optional(): string[] | undefined {
    return this.take('[') ? this.until(']') : undefined;
  }

  /** The tokens before a closer that is outside all braces. It throws where there is none. */
  until(closer: string): string[] {
    const tokens: string[] = [];
    for (let depth = 0, token = this.next(); token !== closer || depth > 0; token = this.next()) {
      if (token === '{') depth++;
      else if (token === '}') depth--;
      if (token === undefined || depth < 0) throw new SyntaxError(`A ${closer} is missing.`);
      tokens.push(token);
    }
    return tokens;
  }
}
