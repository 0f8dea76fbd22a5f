// Latin, Greek, Cyrillic, punctuation, arrows, box drawing, check marks and spinners.
const NARROW =
  /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u0391-\u03c9\u0400-\u0482\u2010-\u2027\u2030-\u205e\u2190-\u22ff\u2400-\u2426\u2500-\u25fc\u2713-\u2718\u2800-\u28ff]*$/;

/** Whether each character is a grapheme of one cell, which spares the costly segmenting. */
export const isNarrow = (text: string) => NARROW.test(text);
