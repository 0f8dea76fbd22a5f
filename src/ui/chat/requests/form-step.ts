import type { Input } from '../../../terminal/input.ts';
import { type Answer, type Field, NOTE, readAnswer } from '../../../thread/form.ts';
import { TextField } from '../../field/text-field.ts';
import { stepped } from '../../kit/scroll.ts';

/** One field of a form, as far as it is filled in. */
export class FormStep {
  readonly field: Field;
  readonly entry = new TextField();
  /** The options, then a row for one's own answer or for none, where the field takes that. */
  readonly labels: readonly string[];
  readonly ticked = new Set<number>();
  cursor = 0;
  #hasNote = false;

  constructor(field: Field) {
    const { kind, options, required, initial } = field;
    this.field = field;
    const last = kind === 'question' ? ['Your own answer'] : kind === 'one' && !required ? ['No answer'] : [];
    this.labels = options.length > 0 ? [...options.map(({ label }) => label), ...last] : [];
    for (const [index, { value }] of options.entries()) if ([initial].flat().includes(value)) this.ticked.add(index);
    if (kind === 'one') this.cursor = [...this.ticked][0] ?? (required ? 0 : options.length);
    if (options.length === 0) this.entry.set(`${initial ?? ''}`);
  }

  get isWriting(): boolean {
    const { kind, options } = this.field;
    return options.length === 0 || (kind === 'question' && (this.#hasNote || this.cursor === options.length));
  }

  /** What the person typed, as opposed to what the form came with. */
  get typed(): string {
    return this.entry.text === `${this.field.initial ?? ''}` ? '' : this.entry.text;
  }

  get answer(): Answer | undefined {
    const { kind, options } = this.field;
    const { text } = this.entry;
    const value = options[this.cursor]?.value;
    if (kind === 'one') return value;
    if (kind === 'several') {
      const values = options.filter((_, index) => this.ticked.has(index)).map((option) => `${option.value}`);
      return values.length > 0 ? values : undefined;
    }
    if (kind !== 'question') return readAnswer(this.field, text);
    if (value === undefined) return text.trim() ? [text] : undefined;
    return text.trim() ? [`${value}`, NOTE + text] : [`${value}`];
  }

  /** The row that a key picks by its number. */
  rowOf(input: Input): number | undefined {
    const row = input.kind === 'key' && !this.isWriting ? Number(input.text) - 1 : -1;
    return this.labels[row] === undefined ? undefined : row;
  }

  step(by: number): void {
    this.cursor = stepped(this.cursor, by, this.labels.length);
    this.#hasNote = this.entry.text !== '';
  }

  tick(): void {
    if (!this.ticked.delete(this.cursor)) this.ticked.add(this.cursor);
  }

  toggleNote(): void {
    this.#hasNote = !this.#hasNote || this.entry.text !== '';
  }

  /** Takes an option's number, or typing. Says whether that completes the step. */
  type(input: Input): boolean {
    const { kind, options } = this.field;
    const row = this.rowOf(input);
    if (row !== undefined) {
      this.cursor = row;
      if (kind === 'several') this.tick();
      return kind !== 'several' && !this.isWriting;
    }
    if (kind === 'question' && !this.isWriting && input.text?.trim()) this.cursor = options.length;
    if (this.isWriting) this.entry.handle(input);
    return false;
  }
}
