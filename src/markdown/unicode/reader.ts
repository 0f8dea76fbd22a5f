import type { Alphabet } from './alphabets.ts';
import type { Node, Table } from './formula.ts';
import type { Scanner } from './scanner.ts';

/** What a command may ask of the parser. */
export interface Reader {
  readonly scanner: Scanner;
  argument(alphabet?: Alphabet): Node[];
  /** An argument in square brackets, or nothing. */
  optional(): Node[];
  textArgument(): Node[];
  /** Nodes up to `closer`, which is left in place, or up to the end of the cell. */
  list(closer: string): Node[];
  /** Rows and cells up to `closer`, which is left in place. */
  table(closer: string): Table;
  /** Parses other source, within what is left of the nesting limit. */
  parse(tex: string): Node[];
  setTag(tag: Node[]): void;
}
