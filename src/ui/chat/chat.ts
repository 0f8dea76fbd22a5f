import { codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import type { Input } from '../../terminal/input.ts';
import type { Approval } from '../../thread/model.ts';
import { TextField } from '../field/text-field.ts';
import { actionFor, KEYS, keyOf } from '../keys.ts';
import { ApprovalGate } from './approval-gate.ts';
import { type ChatControls, COMMANDS, parseCommand } from './commands.ts';

const HINT_MS = 2500;
const QUIT_HINT = `${keyOf(KEYS.chat.cancel)} again to quit`;

export interface ChatState {
  /** Messages that have left the composer and that the engine has not recorded yet. */
  readonly sending: readonly { readonly text: string }[];
  /** A passing word in the footer. */
  readonly hint?: string;
  /** Why the last thing that the user asked for did not happen. It stays until they try again. */
  readonly failure?: string;
}

/** What the keys do in the chat. It holds the state that the page draws, and knows nothing of Ink. */
export class Chat {
  readonly state = new Store<ChatState>({ sending: [] });
  readonly conversation: Conversation;
  readonly composer: TextField;
  readonly approvals = new ApprovalGate({
    hasDraft: () => this.composer.text !== '',
    answer: (approval, input) => this.#answer(approval, input),
    pass: (input) => this.#compose(input),
  });
  readonly #controls: ChatControls;
  #hintTimer: NodeJS.Timeout | undefined;

  constructor(conversation: Conversation, controls: ChatControls, composerWidth: () => number) {
    this.conversation = conversation;
    this.composer = new TextField(composerWidth);
    this.#controls = controls;
    const offer = () => this.approvals.offer(conversation.state.get().thread.approvals[0]);
    conversation.state.subscribe(offer);
    offer();
  }

  /** All that the user wrote and the engine does not have. */
  get unsentText(): string {
    return [...this.state.get().sending.map(({ text }) => text), this.composer.text].filter(Boolean).join('\n');
  }

  handle(input: Input): void {
    this.approvals.route(input);
  }

  #compose(input: Input): void {
    const action = actionFor('chat', input);
    const wasAskedToQuit = this.state.get().hint === QUIT_HINT;
    this.#hint(undefined);
    if (action === 'send') this.#submit();
    else if (action === 'interrupt') this.#attempt(this.conversation.interrupt());
    else if (action === 'cancel') this.#cancel(wasAskedToQuit);
    else if (action === 'quit' && !this.composer.text) this.#controls.quit();
    else if (action === 'agents' && !this.composer.text) this.#attempt(this.#controls.showAgents());
    else if (action === 'trajectory') this.#attempt(this.#controls.showTrajectory());
    else if (action === 'latestCall') this.#attempt(this.#controls.showTrajectory('latest'));
    else if (this.composer.handle(input)) this.approvals.typed();
  }

  send(text: string): void {
    const message = { text };
    const others = () => this.state.get().sending.filter((one) => one !== message);
    this.state.patch({ sending: [...others(), message], failure: undefined });
    const sent = this.conversation.send(text).then(
      () => this.state.patch({ sending: others() }),
      (error) => {
        this.composer.restore(text);
        this.state.patch({ sending: others() });
        throw error;
      },
    );
    this.#attempt(sent);
  }

  #submit(): void {
    const { text } = this.composer;
    const call = parseCommand(text);
    const command = COMMANDS.find(({ name }) => name === call?.name);
    this.approvals.submitted();
    if (!text.trim()) {
      this.#attempt(this.conversation.connect());
    } else if (call && !command) {
      this.state.patch({
        failure: `There is no command /${call.name}. /help lists them; a space in front sends it as text.`,
      });
    } else {
      this.composer.set('');
      this.state.patch({ failure: undefined });
      if (command) this.#attempt(command.run(this.#controls, call?.argument ?? ''));
      else this.send(text);
    }
  }

  #cancel(wasAskedToQuit: boolean): void {
    if (this.composer.text) {
      this.composer.set('');
      this.#hint(`${keyOf(KEYS.field.undo)} brings the draft back`);
    } else if (wasAskedToQuit) {
      this.#controls.quit();
    } else {
      this.#hint(QUIT_HINT);
    }
  }

  #answer(approval: Approval, input: Input): void {
    const wanted = actionFor('approval', input) ?? approval.decisions[Number(input.text) - 1];
    // Where a request cannot stop the turn, Esc still refuses it.
    const decision = wanted === 'cancel' && !approval.decisions.includes(wanted) ? 'decline' : wanted;
    if (decision && approval.decisions.includes(decision))
      this.#attempt(this.conversation.answer(approval.id, decision));
  }

  #hint(hint: string | undefined): void {
    clearTimeout(this.#hintTimer);
    this.state.patch({ hint });
    if (hint) this.#hintTimer = setTimeout(() => this.#hint(undefined), HINT_MS).unref();
  }

  #attempt(work: void | Promise<void>): void {
    work?.catch((error) => {
      // The page already shows why the link is down, and how to sign in.
      const isShown = this.conversation.state.get().link === 'offline' || codeOf(error) === 'signed_out';
      if (!isShown) this.state.patch({ failure: messageOf(error) });
    });
  }
}
