import { type Alphabet, inAlphabet } from './alphabets.ts';
import { command, infix } from './commands.ts';
import { atom, fenced, group, type Node, only, type Row, roleOf, space, type Table } from './formula.ts';
import type { Reader } from './reader.ts';
import { Scanner } from './scanner.ts';
import { symbol } from './symbols.ts';

// Deeper source is shown as it is. This bounds the stack and the cost of everything that walks the tree.
const MAX_DEPTH = 40;
// Plain brackets need not be closed, so they may use up only a part of the depth.
const MAX_BRACKET_DEPTH = 16;
const NUMBER = /(?:\d{1,3}(?:(?:,|\{,\})\d{3}){1,9}(?!\d)|\d+)(?:\.\d+)?/y;
const ROW_ENDS = new Set(['\\\\', '\\cr', '\\newline']);
const RULES = new Set(['\\hline', '\\hdashline', '\\toprule', '\\midrule', '\\bottomrule']);

const isBar = (text: string) => text === '|' || text === '‖';

function append(nodes: Node[], node: Node): void {
  if (node.kind !== 'group' || node.role) nodes.push(node);
  else for (const child of node.body) nodes.push(child);
}

class Parser implements Reader {
  readonly scanner: Scanner;
  private depth: number;
  private openGroups = 0;
  private openEnvironments = 0;
  private alphabet: Alphabet | undefined;
  private tag: Node[] = [];

  constructor(tex: string, depth: number) {
    this.scanner = new Scanner(tex);
    this.depth = depth;
  }

  formula(): Node[] {
    const body = this.body('');
    return this.tag.length > 0 ? [...body, space(4), ...this.tag] : body;
  }

  parse(tex: string): Node[] {
    return new Parser(tex, this.depth).formula();
  }

  setTag(tag: Node[]): void {
    this.tag = tag;
  }

  argument(alphabet = this.alphabet): Node[] {
    if (this.atEnd('')) return [];
    const outer = this.alphabet;
    const nodes: Node[] = [];
    this.alphabet = alphabet;
    append(nodes, this.nucleus(this.scanner.next()));
    this.alphabet = outer;
    return nodes;
  }

  optional(): Node[] {
    if (!this.scanner.take('[')) return [];
    const nodes = this.list(']');
    this.scanner.take(']');
    return nodes;
  }

  textArgument(): Node[] {
    if (!this.scanner.take('{')) return this.argument();
    const { scanner } = this;
    const nodes: Node[] = [];
    this.openGroups++;
    for (let depth = 1; depth > 0; ) {
      if (scanner.match(/[\s~]+/y)) nodes.push(space(1));
      const word = scanner.match(/[^\s~\\{}$]+/y);
      const token = word ?? scanner.next();
      if (word) nodes.push(atom(word.replaceAll('---', '—').replaceAll('--', '–')));
      else if (token === '') break;
      else if (token === '{') depth++;
      else if (token === '}') depth--;
      else if (token === '\\\\') nodes.push(space(1));
      else if (token === '$' || token === '\\(') {
        const closer = token === '$' ? '$' : '\\)';
        append(nodes, group(this.list(closer)));
        scanner.take(closer);
      } else append(nodes, this.nucleus(token));
    }
    this.openGroups--;
    return nodes;
  }

  list(closer: string): Node[] {
    const nodes: Node[] = [];
    let divide: ((bottom: Node[]) => Node) | undefined;
    while (!this.atEnd(closer)) {
      const token = this.scanner.peek();
      const divider = divide ? undefined : infix(token);
      if (divider) {
        const top = nodes.splice(0);
        this.scanner.next();
        divide = (bottom) => divider(top, bottom);
      } else this.item(nodes, closer);
    }
    return divide ? [divide(nodes)] : nodes;
  }

  table(closer: string): Table {
    const { scanner } = this;
    const rows: Row[] = [];
    const outerTag = this.tag;
    this.tag = [];
    if (closer === '\\end') this.openEnvironments++;
    for (;;) {
      let ruleAbove = false;
      for (; RULES.has(scanner.peek()); scanner.next()) ruleAbove = true;
      const cells = [this.list(closer)];
      while (scanner.take('&')) cells.push(this.list(closer));
      rows.push({ cells, ruleAbove, tag: this.tag });
      this.tag = [];
      if (!ROW_ENDS.has(scanner.peek())) break;
      scanner.next();
      scanner.match(/\*?(?:\[ ?-?[\d.]{1,9} ?[a-z]{2} ?\])?/y);
    }
    if (closer === '\\end') this.openEnvironments--;
    const last = rows.at(-1);
    const blank = rows.length > 1 && last?.cells.length === 1 && last.cells[0]?.length === 0;
    if (blank) rows.pop();
    // The tag of a lone or an empty last row belongs to the formula around it.
    const lifted = last && (blank || rows.length === 1) ? last.tag.splice(0) : [];
    this.tag = lifted.length > 0 ? lifted : outerTag;
    const style = rows.some((row) => row.cells.length > 1) ? 'aligned' : 'lines';
    return { kind: 'table', style, rows, columns: '', ruleBelow: blank && last.ruleAbove };
  }

  private body(closer: string): Node[] {
    const table = this.table(closer);
    return table.rows.length === 1 && table.style === 'lines' ? (table.rows[0]?.cells[0] ?? []) : [table];
  }

  private atEnd(closer: string): boolean {
    const token = this.scanner.peek();
    if (token === '}') return this.openGroups > 0;
    if (token === '\\end') return this.openEnvironments > 0;
    return token === '' || token === closer || token === '&' || ROW_ENDS.has(token);
  }

  /** Reads one nucleus with its scripts into `nodes`. */
  private item(nodes: Node[], closer: string): void {
    const { scanner } = this;
    const token = scanner.peek();
    const number = scanner.match(NUMBER)?.replaceAll('{,}', ',');
    let base: Node;
    if (number) base = this.letters(number);
    else if (token === '^' || token === '_' || token === "'") base = atom('');
    else {
      base = this.nucleus(scanner.next());
      const opens =
        base.kind === 'atom' && token !== '{' && (base.role === 'open' || (base.role === 'plain' && isBar(base.text)));
      if (base.kind === 'atom' && opens && this.depth < MAX_BRACKET_DEPTH) base = this.bracketed(base, closer);
    }
    append(nodes, this.scripts(base));
  }

  /** Pairs plain brackets, so that they grow with what they hold and a script applies to the whole. */
  private bracketed(open: Node & { kind: 'atom' }, closer: string): Node {
    const body: Node[] = [];
    let result: Node | undefined;
    this.depth++;
    while (!result) {
      const token = this.scanner.peek();
      const next = token === '}' ? undefined : symbol(token);
      const last = body.at(-1);
      const sameBar = isBar(open.text) && next?.kind === 'atom' && next.text === open.text && next.role === 'plain';
      const afterOperand = last !== undefined && roleOf(last) === 'plain';
      if (next?.kind === 'atom' && ((sameBar && afterOperand) || (next.role === 'close' && open.role === 'open'))) {
        this.scanner.next();
        result = fenced(open.text, body, next.text);
      } else if (this.atEnd(closer) || infix(token) || (next && roleOf(next) === 'close'))
        result = group([open, ...body]);
      else this.item(body, closer);
    }
    this.depth--;
    return result;
  }

  private scripts(base: Node): Node {
    const { scanner } = this;
    const sub: Node[] = [];
    const sup: Node[] = [];
    let limits = (base.kind === 'atom' || base.kind === 'group') && base.limits === true;
    for (let token = scanner.peek(); /^(?:['^_]|\\(?:no)?limits)$/.test(token); token = scanner.peek()) {
      scanner.next();
      if (token === "'") sup.push(atom('′'));
      else if (token === '^' || token === '_') {
        const script = token === '^' ? sup : sub;
        const last = script.at(-1);
        if (last && !(last.kind === 'atom' && last.text === '′')) script.push(atom(token));
        append(script, group(this.argument()));
      } else limits = token === '\\limits';
    }
    if (sub.length === 0 && sup.length === 0) return base;
    if (base.kind === 'brace' && (base.under ? sup : sub).length === 0)
      return { ...base, label: base.under ? sub : sup };
    const lone = base.kind === 'group' && !base.role ? only(base.body) : undefined;
    return { kind: 'scripts', base: lone ?? base, sub, sup, limits };
  }

  private nucleus(token: string): Node {
    if (token === '}') return atom(token);
    const known = token === '{' ? undefined : symbol(token);
    if (known) return known;
    if (token !== '{' && !token.startsWith('\\')) return this.letters(token);
    if (this.depth >= MAX_DEPTH) {
      return atom(
        token === '{' ? `{${this.scanner.restOfGroup().replace(/\s+/g, ' ')}}` : token + this.scanner.rawGroups(),
      );
    }
    this.depth++;
    const node = token === '{' ? this.group() : (command(token, this) ?? atom(token + this.scanner.rawGroups()));
    this.depth--;
    return node;
  }

  private group(): Node {
    this.openGroups++;
    const body = this.body('}');
    this.openGroups--;
    this.scanner.take('}');
    return group(body);
  }

  private letters(text: string): Node {
    return atom(this.alphabet ? inAlphabet(text, this.alphabet) : text);
  }
}

/** Reads any text as a formula. What is not understood stays as source, and what is left open is closed. */
export function parseFormula(tex: string): Node[] {
  return new Parser(tex, 0).formula();
}
