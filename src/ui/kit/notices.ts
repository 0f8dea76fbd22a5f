import { codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import { commands } from './commands.ts';

export interface Notice {
  readonly level: 'info' | 'done' | 'error';
  readonly text: string;
  readonly code?: string;
}

export interface Question {
  readonly text: string;
  /** What Yes does, in a few words. */
  readonly yes: string;
  answer(yes: boolean): void;
}

export const QUESTION = commands<Question>()({
  yes: { keys: ['y'], help: 'Yes', hint: ({ yes }) => yes, run: ({ answer }) => answer(true) },
  no: { keys: ['n', 'escape', 'enter', 'ctrl+c'], help: 'No', hint: 'cancel', run: ({ answer }) => answer(false) },
});

/** What the page tells and asks the user, and the work that it has begun for them. */
export class Notices {
  readonly state = new Store<{ notice?: Notice; questions: readonly Question[] }>({ questions: [] });
  readonly #pending = new Set<Promise<unknown>>();

  say(level: Notice['level'], text: string): void {
    this.state.patch({ notice: { level, text } });
  }

  /** The last notice lasts until the next key. */
  clear(): void {
    this.state.patch({ notice: undefined });
  }

  ask(text: string, yes: string): Promise<boolean> {
    return new Promise((resolve) => {
      const others = () => this.state.get().questions.filter((one) => one !== question);
      const question: Question = {
        text,
        yes,
        answer: (agreed) => {
          this.state.patch({ questions: others() });
          resolve(agreed);
        },
      };
      this.state.patch({ notice: undefined, questions: [...others(), question] });
    });
  }

  /** Lets work run behind the keys, and says why if it fails. */
  attempt(work: unknown): void {
    if (!(work instanceof Promise)) return;
    const watched = work
      .catch((error) => this.state.patch({ notice: { level: 'error', text: messageOf(error), code: codeOf(error) } }))
      .finally(() => this.#pending.delete(watched));
    this.#pending.add(watched);
  }

  /** Waits for the work that was begun. Nobody is left to answer, so every question gets a No. */
  async finish(): Promise<void> {
    const decline = () => this.state.get().questions[0]?.answer(false);
    const unsubscribe = this.state.subscribe(decline);
    decline();
    await Promise.all(this.#pending);
    unsubscribe();
  }
}
