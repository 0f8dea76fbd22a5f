import type { Env } from '../base/paths.ts';
import { Store } from '../base/store.ts';
import type { Diagrams } from '../media/diagrams/diagrams.ts';
import type { Media } from '../media/media.ts';
import type { Pictures } from '../media/pictures/pictures.ts';
import { richMediaOff } from '../terminal/display.ts';
import type {
  Diagram,
  Drawing,
  Drawings,
  Formula,
  Picture,
  PicturePlace,
  ShownDiagram,
  ShownPicture,
} from '../terminal/drawing.ts';
import type { Tty } from '../terminal/tty.ts';

/** The rows of the window that a picture leaves for its label and the composer. */
const SPARE_ROWS = 8;

/** The images of a page. It follows what the terminal says about itself, and loads the engines on first need. */
export class LiveDrawings implements Drawings {
  /** Counts up whenever something that was pending may be ready. */
  readonly progress = new Store(0);
  readonly #tty: Tty;
  readonly #env: Env;
  #loading: Promise<Media> | undefined;
  #media: Media | undefined;
  #loadingPictures: Promise<void> | undefined;
  #pictures: Pictures | undefined;
  #loadingDiagrams: Promise<void> | undefined;
  #diagrams: Diagrams | undefined;
  /** What was asked for before the engines had loaded. It is asked for once only, when it lies ahead. */
  readonly #early = new Map<string, [Formula, number]>();
  #wanted = false;
  #isForLiveRegion = false;

  constructor(tty: Tty, env: Env) {
    this.#tty = tty;
    this.#env = env;
    tty.permission.subscribe(() => this.#advance());
    tty.display.subscribe(() => {
      void this.close();
      if (this.#wanted) this.warm();
      this.#advance();
    });
  }

  formula(formula: Formula, maxColumns: number): Drawing | 'pending' | 'text' {
    const display = this.#tty.display.get();
    if (richMediaOff(this.#env) || (display && !display.protocol)) return 'text';
    void this.#load();
    if (!this.#media) this.#early.set(`${formula.display} ${formula.tex}`, [formula, maxColumns]);
    const drawing = this.#media?.formula(formula, maxColumns) ?? 'pending';
    return drawing !== 'text' && this.#mustWait() ? 'pending' : drawing;
  }

  picture(picture: Picture, place: PicturePlace): ShownPicture | 'pending' {
    this.#loadPictures();
    const maxRows = Math.min(place.maxRows ?? Infinity, Math.max(2, this.#tty.size.get().rows - SPARE_ROWS));
    const shown = this.#pictures?.picture(picture, { ...place, maxRows }) ?? 'pending';
    return shown !== 'pending' && shown.drawing && this.#mustWait() ? 'pending' : shown;
  }

  diagram(diagram: Diagram, maxColumns: number): ShownDiagram | 'pending' {
    this.#loadDiagrams();
    const shown = this.#diagrams?.diagram(diagram, maxColumns) ?? 'pending';
    return shown !== 'pending' && shown.drawing && this.#mustWait() ? 'pending' : shown;
  }

  /** For rows that will be written again. Each image costs iTerm2 a question, so there they have none. */
  forLiveRegion<Rows>(layOut: () => Rows): Rows {
    this.#isForLiveRegion = true;
    try {
      return layOut();
    } finally {
      this.#isForLiveRegion = false;
    }
  }

  /** Gets the engines ready for a formula that is likely to come. */
  warm(): void {
    this.#wanted = true;
    void this.#load()?.then((media) => media === this.#media && media.warm());
  }

  async close(): Promise<void> {
    const loading = this.#loading;
    this.#loading = undefined;
    this.#media = undefined;
    this.#pictures?.close();
    this.#pictures = undefined;
    this.#loadingPictures = undefined;
    const diagrams = this.#diagrams;
    this.#diagrams = undefined;
    this.#loadingDiagrams = undefined;
    await Promise.all([diagrams?.close(), loading?.then((media) => media.close())]);
  }

  #mustWait(): boolean {
    const { display, permission } = this.#tty;
    if (!display.get()?.asksPermission) return false;
    void this.#tty.askPermission();
    return this.#isForLiveRegion || permission.get() !== 'answered';
  }

  #load(): Promise<Media> | undefined {
    const display = this.#tty.display.get();
    if (this.#loading || !display?.protocol) return this.#loading;
    const loading = import('../media/media.ts').then(({ Media }) => {
      const media = new Media({ cell: display.cell, markers: this.#tty.flush.markers, env: this.#env });
      media.subscribe(() => this.#advance());
      if (this.#loading === loading) {
        this.#media = media;
        for (const asked of this.#early.values()) media.formula(...asked);
        this.#early.clear();
      }
      this.#advance();
      return media;
    });
    this.#loading = loading;
    return loading;
  }

  #loadPictures(): void {
    const display = this.#tty.display.get();
    if (this.#loadingPictures || !(display || richMediaOff(this.#env))) return;
    const { flush } = this.#tty;
    const canvas = display?.protocol && {
      cell: display.cell,
      markers: flush.markers,
      prepare: flush.prepare.bind(flush),
    };
    const loading = import('../media/pictures/pictures.ts').then(({ Pictures }) => {
      if (this.#loadingPictures !== loading) return;
      this.#pictures = new Pictures({ canvas, env: this.#env });
      this.#pictures.progress.subscribe(() => this.#advance());
      this.#advance();
    });
    this.#loadingPictures = loading;
  }

  #loadDiagrams(): void {
    const display = this.#tty.display.get();
    if (this.#loadingDiagrams || !(display || richMediaOff(this.#env))) return;
    const { flush } = this.#tty;
    const canvas = display?.protocol && { ...display, markers: flush.markers, prepare: flush.prepare.bind(flush) };
    const loading = import('../media/diagrams/diagrams.ts').then(({ Diagrams }) => {
      if (this.#loadingDiagrams !== loading) return;
      this.#diagrams = new Diagrams({ canvas, env: this.#env });
      this.#diagrams.progress.subscribe(() => this.#advance());
      this.#advance();
    });
    this.#loadingDiagrams = loading;
  }

  #advance(): void {
    this.progress.set(this.progress.get() + 1);
  }
}
