// The contract between the layout, which places images, and the media engines, which make them.
import type { Found } from '../base/picture-files.ts';

/** One terminal row of an image. The PNG covers exactly `columns` cells by one row. */
export interface Stripe {
  readonly columns: number;
  readonly png: Buffer;
}

/** What the terminal said about its cells, so that an image can match the text around it. */
export interface CellStyle {
  /** A cell's size in device pixels. */
  readonly width: number;
  readonly height: number;
  /** The text colour as red, green and blue, each 0 to 255. */
  readonly foreground: readonly [number, number, number];
}

/** An image as rows of markers, each `columns` cells wide. Ask for it anew for each frame: codes are reused. */
export interface Drawing {
  readonly columns: number;
  readonly rows: readonly string[];
  /** The row that belongs on the line of the surrounding text. */
  readonly baselineRow: number;
}

export interface Formula {
  /** Trimmed, without its delimiters, and with its macros and units written out. */
  readonly tex: string;
  /** Only where that changed it. */
  readonly written?: string;
  readonly display: boolean;
}

export interface Picture {
  /** A path, or a URL of any kind, as written. */
  readonly source: string;
}

/** A machine other than this one, whose files a picture's path names. */
export interface Machine {
  readonly name: string;
  readonly home: string;
  find(paths: readonly string[]): Promise<Found>;
}

export interface PicturePlace {
  readonly machine?: Machine;
  readonly maxColumns: number;
  readonly maxRows?: number;
  /** Where a relative path starts. Without it, such a path stays a label. */
  readonly folder?: string;
  /** A time from `performance.now`. The file may have been rewritten until then, so an earlier look does not count. */
  readonly since?: number;
}

/** With neither a drawing nor a reason, a picture is only its label: it is remote, or the terminal shows text. */
export interface ShownPicture {
  /** The file, as an absolute path. */
  readonly path?: string;
  readonly drawing?: Drawing;
  readonly reason?: string;
}

export const MAX_DIAGRAM_BYTES = 64 << 10;
export const DIAGRAM_TOO_LONG = 'The diagram is longer than 64 KiB.';

export interface Diagram {
  readonly language: 'mermaid' | 'dot';
  readonly source: string;
}

/** With neither a drawing nor text, a diagram is shown as its source. */
export interface ShownDiagram {
  readonly drawing?: Drawing;
  /** Rows of safe text. */
  readonly text?: readonly string[];
  /** Why a better form was not possible, as safe text. Missing where the terminal simply has no images. */
  readonly reason?: string;
}

export interface Drawings {
  /**
   * Never waits. Gives the image, at most `maxColumns` wide; or `pending`, having started the work;
   * or `text` when this formula will have no image.
   */
  formula(formula: Formula, maxColumns: number): Drawing | 'pending' | 'text';
  /** Never waits either. */
  picture?(picture: Picture, place: PicturePlace): ShownPicture | 'pending';
  diagram?(diagram: Diagram, maxColumns: number): ShownDiagram | 'pending';
}
