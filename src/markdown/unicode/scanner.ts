const TOKEN = /\\[a-zA-Z]+|\\[\s\S]|[\s\S]\p{M}{0,30}/uy;
// A percent sign straight after a digit was meant as one, whatever TeX makes of it.
const BLANK = /(?:\s+|(?<!\d)%[^\n]{0,200}\n)/y;

/** A cursor over TeX source. It never moves back, which keeps parsing linear. */
export class Scanner {
  private at = 0;
  private peekedAt = -1;
  private peeked = '';
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** Takes what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source)?.[0];
    if (text) this.at += text.length;
    return text;
  }

  /** The next token after any blanks, or '' at the end. */
  peek(): string {
    if (this.peekedAt === this.at) return this.peeked;
    while (this.match(BLANK));
    TOKEN.lastIndex = this.at;
    this.peekedAt = this.at;
    this.peeked = TOKEN.exec(this.source)?.[0] ?? '';
    return this.peeked;
  }

  next(): string {
    const token = this.peek();
    this.at += token.length;
    return /^\\\s/.test(token) ? '\\ ' : token;
  }

  take(token: string): boolean {
    if (this.peek() !== token) return false;
    this.at += token.length;
    return true;
  }

  /** The source up to the brace that closes an open group. The brace is passed over. */
  restOfGroup(): string {
    const start = this.at;
    for (let depth = 1; this.at < this.source.length; this.at++) {
      const char = this.source[this.at];
      if (char === '\\') this.at++;
      else if (char === '{') depth++;
      else if (char === '}' && --depth === 0) return this.source.slice(start, this.at++);
    }
    this.at = this.source.length;
    return this.source.slice(start);
  }

  /** An argument as source, without its braces. */
  rawArgument(): string {
    if (this.peek() === '}') return '';
    return this.take('{') ? this.restOfGroup().replace(/\s+/g, ' ') : this.next();
  }

  /** The groups that directly follow, exactly as written. */
  rawGroups(): string {
    const start = this.at;
    while (this.match(/(?:\[[^\]]{0,80}\])?\{/y)) this.restOfGroup();
    return this.source.slice(start, this.at).replace(/\s+/g, ' ');
  }
}
