import { isNarrow } from './narrow.ts';

interface Segments extends Iterable<Intl.SegmentData> {
  containing(index?: number): Intl.SegmentData | undefined;
}

/**
 * The build gives this to Ink and its libraries, which create an `Intl.Segmenter` as they load and call it for each
 * frame. The first one takes 15 ms to create, and most rows do not need it.
 */
export class QuickSegmenter {
  readonly #locales: Intl.LocalesArgument;
  readonly #options: Intl.SegmenterOptions;
  #full: Intl.Segmenter | undefined;

  constructor(locales?: Intl.LocalesArgument, options: Intl.SegmenterOptions = {}) {
    this.#locales = locales;
    this.#options = options;
  }

  segment(input: string): Segments {
    const { granularity = 'grapheme' } = this.#options;
    if (granularity !== 'grapheme' || !isNarrow(input.replace(/[\t\n\x1b]/g, ''))) {
      this.#full ??= new Intl.Segmenter(this.#locales, this.#options);
      return this.#full.segment(input);
    }
    const at = (index: number) => ({ segment: input.charAt(index), index, input });
    return {
      containing: (index = 0) => (index >= 0 && index < input.length ? at(index) : undefined),
      *[Symbol.iterator]() {
        for (let index = 0; index < input.length; index++) yield at(index);
      },
    };
  }
}
