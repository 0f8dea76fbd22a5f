import type { Env } from '../../base/paths.ts';
import type { Message } from '../../thread/message.ts';
import { unpack } from '../field/attachments.ts';
import { DraftFile } from '../field/draft-file.ts';
import { TextField } from '../field/text-field.ts';

/** A message in the writing. Its text stays on disk until the engine has it. */
export class MessageDraft {
  readonly field = new TextField();
  readonly file: DraftFile;
  /** What the user wrote, which the field does not show while they look through the history. */
  written = () => this.field.text;
  readonly #sending: string[] = [];

  constructor(env: Env, subject: string) {
    this.file = new DraftFile(env, () => ({ subject, text: this.unsentText }));
    this.field.set(this.file.recover());
    this.field.buffer.subscribe(this.file.saveSoon);
  }

  get unsentText(): string {
    return [...this.#sending, this.written()].filter(Boolean).join('\n');
  }

  get isSending(): boolean {
    return this.#sending.length > 0;
  }

  async send<Result>(deliver: (message: Message) => Promise<Result>): Promise<Result> {
    const { text } = this.field;
    this.#sending.push(text);
    this.file.hold(true);
    this.field.set('');
    try {
      return await deliver(unpack(text));
    } catch (error) {
      this.field.restore(text);
      throw error;
    } finally {
      this.#sending.splice(this.#sending.indexOf(text), 1);
      this.file.hold(this.isSending);
      this.file.save();
    }
  }
}

/** The page's drafts by subject, which is the chat's too: a thread's id, or the folder of a task not yet started. */
export class MessageDrafts {
  readonly #open = new Map<string, MessageDraft>();
  readonly #env: Env;
  readonly #warn: (problem: string) => void;

  constructor(env: Env, warn: (problem: string) => void) {
    this.#env = env;
    this.#warn = warn;
  }

  on(subject: string): MessageDraft {
    return this.#open.get(subject) ?? this.#begin(subject);
  }

  /** Why some unsent text is not on disk. */
  get problem(): string | undefined {
    return [...this.#open.values()].map((draft) => draft.unsentText && draft.file.problem.get()).find(Boolean);
  }

  #begin(subject: string): MessageDraft {
    const draft = new MessageDraft(this.#env, subject);
    draft.file.problem.subscribe(() => {
      const problem = draft.file.problem.get();
      if (problem) this.#warn(problem);
    });
    this.#open.set(subject, draft);
    return draft;
  }

  /**
   * Saves the drafts and lets go of them, since a chat may take them over. One that is being sent is kept, since it
   * may yet return. Gives the texts that could not be saved.
   */
  readonly release = (): string[] => {
    const unsaved: string[] = [];
    for (const [subject, draft] of this.#open) {
      if (!draft.file.save()) unsaved.push(draft.unsentText);
      else if (!draft.isSending) this.#open.delete(subject);
    }
    return unsaved;
  };
}
