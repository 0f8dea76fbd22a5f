import type { ReactNode } from 'react';
import type { Input } from '../../../terminal/input.ts';
import { type Field, problemOf } from '../../../thread/form.ts';
import type { Reply } from '../../../thread/model.ts';
import { commands, isKeyOf, press } from '../../kit/commands.ts';
import { Hints } from '../../kit/page.tsx';
import type { Panel } from '../panels/panels.ts';
import { FormStep } from './form-step.ts';
import { FormView } from './form-view.tsx';

/** How long a step must have been in view before a key answers it. The first also outlasts a key that the guard held. */
const READING_MS = { first: 900, next: 400 };

const hasOptions = ({ step }: FormPanel) => step.labels.length > 0;

export const FORM = commands<FormPanel>()({
  up: { keys: ['up'], help: 'The option above', when: hasOptions, run: ({ step }) => step.step(-1) },
  down: { keys: ['down'], help: 'The option below', when: hasOptions, run: ({ step }) => step.step(1) },
  accept: {
    keys: ['enter'],
    help: "Answer and go on; so does an option's number",
    hint: ({ index, steps }) => (index + 1 < steps.length ? 'next' : 'send'),
    run: (form) => form.advance(),
  },
  tick: {
    keys: [' '],
    help: 'Tick an option, where several are allowed',
    hint: 'tick',
    when: ({ step }) => step.field.kind === 'several',
    run: ({ step }) => step.tick(),
  },
  note: {
    keys: ['tab'],
    help: "Add a note to an option of the model's",
    hint: ({ step }) => step.field.kind === 'question' && !step.isWriting && 'add a note',
    run: ({ step }) => step.toggleNote(),
  },
  back: {
    keys: ['shift+tab'],
    help: 'Back to the question before',
    hint: 'back',
    when: ({ index }) => index > 0,
    run: (form) => form.index--,
  },
  decline: {
    keys: ['ctrl+x'],
    help: 'Decline, and let Codex go on',
    hint: 'decline',
    run: ({ close }) => close('decline'),
  },
  cancel: {
    keys: ['escape', 'ctrl+c'],
    help: 'Decline, and stop the turn',
    hint: 'stop',
    run: ({ close }) => close('cancel'),
  },
});

/** Asks a form's fields one by one. It is one panel throughout, so nothing typed for it can reach the composer. */
export class FormPanel implements Panel {
  readonly steps: readonly FormStep[];
  readonly close: (reply: Reply) => void;
  index = 0;
  readonly #redraw: () => void;
  #problem: string | undefined;
  #arming: NodeJS.Timeout | undefined;

  constructor(fields: readonly Field[], close: (reply: Reply) => void, redraw: () => void) {
    this.steps = fields.map((field) => new FormStep(field));
    this.close = close;
    this.#redraw = redraw;
  }

  get step(): FormStep {
    return this.steps[this.index] as FormStep;
  }

  appeared(): void {
    this.#disarm(READING_MS.first);
  }

  view(): ReactNode {
    const place = this.steps.length > 1 ? `${this.index + 1}/${this.steps.length} ` : '';
    return (
      <FormView step={this.step} place={place} problem={this.#problem}>
        <Hints<FormPanel> of={this} hints={this.#arming ? [] : Object.values(FORM)} />
      </FormView>
    );
  }

  handle(input: Input): void {
    const answers = [FORM.accept, FORM.decline, FORM.cancel].some((command) => isKeyOf(command, input));
    this.#problem = undefined;
    // A key that is held down keeps the step closed.
    if (this.#arming && (answers || this.step.rowOf(input) !== undefined)) this.#disarm(READING_MS.next);
    else if (!press<FormPanel>(this, input, FORM) && this.step.type(input)) this.advance();
  }

  advance(): void {
    this.#problem = problemOf(this.step.field, this.step.answer);
    if (this.#problem) return;
    if (this.index + 1 < this.steps.length) {
      this.index++;
      this.#disarm(READING_MS.next);
    } else {
      this.close(Object.fromEntries(this.steps.map(({ field, answer }) => [field.id, answer])));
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
