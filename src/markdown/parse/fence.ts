import { MAX_DIAGRAM_BYTES } from '../../terminal/drawing.ts';
import { indentOf } from './containers.ts';
import { diagramBlock, diagramLanguage, endOfCode } from './diagram-fence.ts';
import { decodeEntities } from './inline.ts';
import type { Line } from './lines.ts';
import { formulaSlot, MAX_HELD } from './math-spans.ts';
import { type Block, SLOT } from './piece.ts';

export const FENCE = /^( *)(?:(`{3,})([^`]*)|(~{3,})(.*))$/;

// Code is highlighted a run of lines at a time. A run ends at the top level if it can, and outside comments and
// strings unless it reaches the last limits.
const RUN = { shortest: 4, usual: 12, longest: 120, characters: 8192 };

/**
 * How many fences are open inside a `markdown` fence after this line of it. Models nest fences of one length there, and
 * an inner one is known by its language.
 */
export function innerFences(open: number, line: string, outer: { mark: string; language: string }): number {
  if (!/^(?:markdown|mdx?)$/i.test(outer.language) || !line.trimStart().startsWith(outer.mark)) return open;
  const [, , , ticks, , tildes] = FENCE.exec(line.trimEnd()) ?? [];
  const info = ticks ?? tildes;
  return info === undefined ? open : info === '' ? Math.max(0, open - 1) : open + 1;
}

/** A fenced block that is still open. */
export class Fence {
  readonly #mark: string;
  readonly #indent: number;
  readonly #language: string;
  /** Math or a diagram is held whole, until it closes or outgrows what can be drawn. */
  #isHeld: boolean;
  #started = false;
  #text = '';
  #lines = 0;
  #inner = 0;

  private constructor(mark: string, indent: number, language: string) {
    this.#mark = mark;
    this.#indent = indent;
    this.#language = language;
    this.#isHeld = language === 'math' || diagramLanguage(language) !== undefined;
  }

  static open(line: string): Fence | undefined {
    const match = FENCE.exec(line);
    if (!match) return undefined;
    const info = decodeEntities((match[3] ?? match[5] ?? '').replace(/\\([!-/:-@[-`{-~])/g, '$1'));
    const language = /[^\s,{}]+/.exec(info)?.[0] ?? '';
    return new Fence(match[2] ?? match[4] ?? '', indentOf(line), language);
  }

  clone(): Fence {
    const copy = new Fence(this.#mark, this.#indent, this.#language);
    copy.#isHeld = this.#isHeld;
    copy.#started = this.#started;
    copy.#text = this.#text;
    copy.#lines = this.#lines;
    copy.#inner = this.#inner;
    return copy;
  }

  closedBy(line: string): boolean {
    if (this.#inner > 0) return false;
    const mark = line.trim();
    return mark.startsWith(this.#mark) && /^(?:`+|~+)$/.test(mark) && indentOf(line) < this.#indent + 4;
  }

  /** `resumed` says that this is a later part of a long line. */
  add({ text, cut }: Line, resumed: boolean): Block[] {
    const line = resumed ? text : text.slice(Math.min(this.#indent, indentOf(text)));
    if (!resumed) this.#inner = innerFences(this.#inner, line, { mark: this.#mark, language: this.#language });
    if (this.#isHeld) {
      this.#append(line, resumed);
      this.#isHeld = this.#text.length <= (this.#language === 'math' ? MAX_HELD : MAX_DIAGRAM_BYTES);
      return this.#isHeld ? [] : this.#release(cut);
    }
    if (cut || resumed) return [...this.#release(), { kind: 'code', text: line, continues: cut }];
    const blocks = this.#endsRun(line) ? this.#release() : [];
    this.#append(line, false);
    return blocks;
  }

  /** `byMark` says that the closing fence came. Math or a diagram without it is shown as source. */
  close(byMark: boolean): Block[] {
    const tex = this.#text.trim();
    const diagram = byMark && this.#isHeld && diagramBlock(this.#language, this.#text);
    if (diagram) return [diagram];
    if (byMark && this.#isHeld && tex !== '') {
      return [{ kind: 'prose', prose: { text: SLOT, slots: [formulaSlot(tex, { tex, display: true })] } }];
    }
    return [...this.#release(), endOfCode(this.#language, this.#isHeld)];
  }

  peek(): Block[] {
    const copy = this.clone();
    // Only the end of what is held can be on the screen, and a frame must not pay for the rest.
    const start = this.#text.lastIndexOf('\n', this.#text.length - RUN.characters);
    if (this.#isHeld && start > 0) copy.#text = this.#text.slice(start + 1);
    return copy.#release();
  }

  #append(line: string, resumed: boolean): void {
    this.#text += resumed || this.#lines++ === 0 ? line : `\n${line}`;
  }

  #endsRun(next: string): boolean {
    if (this.#lines >= RUN.longest || this.#text.length >= RUN.characters) return true;
    return this.#lines >= (/^[^\s)\]}]/.test(next) ? RUN.shortest : RUN.usual) && !endsInsideToken(this.#text);
  }

  #release(continues = false): Block[] {
    const blocks: Block[] = this.#started ? [] : [{ kind: 'code-start', language: this.#language }];
    if (this.#lines > 0) blocks.push({ kind: 'code', text: this.#text, language: this.#language, continues });
    this.#started = true;
    this.#text = '';
    this.#lines = 0;
    return blocks;
  }
}

/** A guess, for any language, at whether a comment or a string runs on past this code. */
function endsInsideToken(code: string): boolean {
  return (
    code.lastIndexOf('/*') > code.lastIndexOf('*/') ||
    code.lastIndexOf('<!--') > code.lastIndexOf('-->') ||
    ['"""', "'''", '`'].some((quote) => code.split(quote).length % 2 === 0)
  );
}
