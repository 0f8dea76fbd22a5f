import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Stripe } from '../drawing.ts';
import type { Encoder } from './encoder.ts';

const PLACEHOLDER = '\u{10eeee}';
/** The start of the protocol's list of combining marks, in which the nth stands for the number n. */
const MARKS = (
  '305 30d-30e 310 312 33d-33f 346 34a-34c 350-352 357 35b 363-36f 483-487 592-595 597-599 59c-5a1 5a8-5a9 5ab-5ac ' +
  '5af 5c4 610-617 657-65b 65d-65e 6d6-6dc 6df-6e2 6e4 6e7-6e8 6eb-6ec 730 732-733 735-736 73a 73d 73f-741 743 745 ' +
  '747 749-74a 7eb-7f1 7f3 816-819 81b-823'
)
  .split(' ')
  .flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map((hex) => Number.parseInt(hex, 16));
    return Array.from({ length: last - first + 1 }, (_, at) => String.fromCharCode(first + at));
  });
const COLOURS = 2 ** 24;
const CHUNK = /.{1,4096}/g;
const FOREGROUND = /\x1b\[(?:3\d|9[0-7])(?:;[\d;]+)?m/g;
/** Far more stripes than a scrollback holds. */
const REMEMBERED_IDS = 100_000;
/** A terminal drops its oldest images when its store is full. One that was sent this many cells ago is sent again. */
const TRUSTED_CELLS = 50_000;

const noneSent = () => new LRUCache<number, true>({ maxSize: TRUSTED_CELLS });

/**
 * kitty's Unicode placeholders: a stripe is sent once, and shown by cells whose colour and marks spell its id.
 * The id is a hash of the stripe. So ids never run out, and processes that share a terminal need no agreement:
 * sending an id again puts the same pixels under the cells that already show it.
 */
export class KittyEncoder implements Encoder {
  readonly #throughTmux: boolean;
  /** The rest of the hash of each id's stripe, by which a second stripe with that id is noticed. */
  readonly #owners = new LRUCache<number, number>({ max: REMEMBERED_IDS });
  #sent = noneSent();

  constructor({ throughTmux }: { throughTmux: boolean }) {
    this.#throughTmux = throughTmux;
  }

  encode(stripe: Stripe, before: string): string {
    const id = this.#idOf(stripe);
    const colour = `\x1b[38;2;${(id >> 16) & 255};${(id >> 8) & 255};${id & 255}m`;
    // Row, column and the id's top byte. The cells after the first continue from their neighbour.
    const cells = `${PLACEHOLDER}${MARKS[0]}${MARKS[0]}${MARKS[id >> 24]}${PLACEHOLDER.repeat(stripe.columns - 1)}`;
    return this.#send(id, stripe) + colour + cells + (before.match(FOREGROUND)?.at(-1) ?? '\x1b[39m');
  }

  forget(): void {
    this.#sent = noneSent();
  }

  setAside(): () => void {
    const sent = this.#sent;
    this.forget();
    return () => {
      this.#sent = sent;
    };
  }

  #idOf({ columns, png }: Stripe): number {
    for (let attempt = 0; ; attempt++) {
      const hash = createHash('sha256').update(`${attempt} ${columns} `).update(png).digest();
      // The colour is never zero, which means no image.
      const id = (hash.readUInt16BE(0) % MARKS.length) * COLOURS + (hash.readUIntBE(2, 3) || 1);
      const owner = hash.readUIntBE(5, 6);
      if ((this.#owners.get(id) ?? owner) !== owner) continue;
      this.#owners.set(id, owner);
      return id;
    }
  }

  #send(id: number, { columns, png }: Stripe): string {
    if (this.#sent.has(id)) return '';
    this.#sent.set(id, true, { size: columns });
    const chunks = png.toString('base64').match(CHUNK) ?? [];
    const commands = chunks.map((chunk, at) => {
      const options = at === 0 ? `a=T,U=1,f=100,i=${id},c=${columns},r=1,` : '';
      const command = `\x1b_G${options}q=2,m=${at < chunks.length - 1 ? 1 : 0};${chunk}\x1b\\`;
      return this.#throughTmux ? `\x1bPtmux;${command.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : command;
    });
    return commands.join('');
  }
}
