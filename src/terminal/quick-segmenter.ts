// Each of these is a grapheme by itself: Latin, common punctuation, arrows and box drawing.
const SIMPLE = /^[\t\n\x1b -\u02ff\u2010-\u2027\u2030-\u205e\u2190-\u22ff\u2500-\u25fc]*$/;

interface Segments extends Iterable<Intl.SegmentData> {
  containing(index?: number): Intl.SegmentData | undefined;
}

let full: Intl.Segmenter | undefined;

/**
 * The build puts this in the place of `Intl.Segmenter`, which Ink and its libraries create as they load and call for
 * each frame. The first one takes 15 ms to create, and most rows do not need it. It splits graphemes only.
 */
class QuickSegmenter {
  segment(input: string): Segments {
    if (!SIMPLE.test(input)) {
      full ??= new globalThis.Intl.Segmenter();
      return full.segment(input);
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

export { QuickSegmenter as 'Intl.Segmenter' };
