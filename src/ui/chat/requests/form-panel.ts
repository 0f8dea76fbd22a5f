import type { Input } from '../../../terminal/input.ts';
import { type Field, problemOf } from '../../../thread/form.ts';
import type { Reply } from '../../../thread/model.ts';
import { actionFor } from '../../keys.ts';
import type { Panel } from '../panels/panels.ts';
import { formRows } from './form-rows.ts';
import { FormStep } from './form-step.ts';

/** How long a step must have been in view before a key answers it. The first also outlasts a key that the gate held. */
const READING_MS = { first: 900, next: 400 };

/** Asks a form's fields one by one. It is one panel throughout, so nothing typed for it can reach the composer. */
export class FormPanel implements Panel {
  readonly steps: readonly FormStep[];
  readonly #close: (reply: Reply) => void;
  readonly #redraw: () => void;
  #index = 0;
  #width = 80;
  #problem: string | undefined;
  #arming: NodeJS.Timeout | undefined;

  constructor(fields: readonly Field[], close: (reply: Reply) => void, redraw: () => void) {
    this.steps = fields.map((field) => new FormStep(field, () => this.#width - 2));
    this.#close = close;
    this.#redraw = redraw;
  }

  appeared(): void {
    this.#disarm(READING_MS.first);
  }

  rows(width: number, maxRows: number): string[] {
    this.#width = width;
    const scene = { index: this.#index, count: this.steps.length, problem: this.#problem, armed: !this.#arming };
    return formRows({ ...scene, step: this.#step }, width, maxRows);
  }

  handle(input: Input): void {
    const action = actionFor('form', input);
    const ends = action === 'cancel' || action === 'decline';
    this.#problem = undefined;
    // A key that is held down keeps the step closed.
    if (this.#arming && (ends || action === 'accept' || this.#step.rowOf(input) !== undefined))
      this.#disarm(READING_MS.next);
    else if (ends) this.#close(action);
    else if (action === 'back') this.#index = Math.max(0, this.#index - 1);
    else if (this.#step.handle(input)) this.#advance();
  }

  get #step(): FormStep {
    return this.steps[this.#index] as FormStep;
  }

  #advance(): void {
    this.#problem = problemOf(this.#step.field, this.#step.answer);
    if (this.#problem) return;
    if (this.#index + 1 < this.steps.length) {
      this.#index++;
      this.#disarm(READING_MS.next);
    } else {
      this.#close(Object.fromEntries(this.steps.map(({ field, answer }) => [field.id, answer])));
    }
  }

  #disarm(ms: number): void {
    clearTimeout(this.#arming);
    this.#arming = setTimeout(() => {
      this.#arming = undefined;
      this.#redraw();
    }, ms).unref();
  }
}
