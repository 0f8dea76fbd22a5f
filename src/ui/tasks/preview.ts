import { Store, type Unsubscribe } from '../../base/store.ts';
import type { PreviewState, TaskBoard } from '../../bridge/tasks/task-board.ts';
import type { Drawings } from '../../terminal/drawing.ts';
import type * as Exchange from './exchange-rows.ts';

/** A cursor that only passes over a row reads nothing. */
const REST_MS = 40;

export type ShownPreview = PreviewState & { readonly id?: string };

export interface PreviewSources {
  readonly preview: ShownPreview;
  readonly drawings: Drawings;
  /** Changes when an image may have become ready. */
  readonly progress: number;
  /** Missing until it has loaded. */
  readonly exchange?: typeof Exchange;
}

/** The last exchange of the thread under the cursor. */
export class Preview {
  readonly state = new Store<ShownPreview>({});
  readonly #board: Pick<TaskBoard, 'preview'>;
  #id: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #unsubscribe: Unsubscribe | undefined;

  constructor(board: Pick<TaskBoard, 'preview'>) {
    this.#board = board;
  }

  follow(id: string | undefined): void {
    if (id === this.#id) return;
    this.#id = id;
    clearTimeout(this.#timer);
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    if (!id) return;
    this.#timer = setTimeout(() => {
      const source = this.#board.preview(id);
      const copy = () => this.state.set({ id, ...source.get() });
      this.#unsubscribe = source.subscribe(copy);
      copy();
    }, REST_MS);
  }
}
