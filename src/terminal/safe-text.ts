// The one door for outside text: whatever a user, a model, a tool or a file wrote passes here before it is laid out.

// No sequence spans a line feed, so cleaning line by line gives the same text as cleaning it whole.
const SEQUENCE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f\n]*(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*[0-~]/g;
// Controls, and the direction overrides that make a command read differently from how it runs.
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/g;
// Plane 16 holds our markers and kitty's image placeholder.
const RESERVED = /[\u{100000}-\u{10ffff}]|\p{Surrogate}/gu;
const SUSPECT = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]/;

/** Removes control sequences, controls and marker characters. Line feeds and tabs stay. */
export function safeText(text: string): string {
  if (!SUSPECT.test(text)) return text;
  return text
    .replace(RESERVED, '\ufffd')
    .replace(SEQUENCE, '')
    .replace(INVISIBLE, '')
    .replace(/[\u2028\u2029]/g, ' ');
}

/** Outside text for a place that has one row: a title, a path, a name. */
export function safeLine(text: string): string {
  return safeText(text).replace(/\s+/g, ' ').trim();
}

/** For text that a person must see all of, such as a command to approve: a control is shown, not dropped. */
export function visibleText(text: string): string {
  return text.replace(RESERVED, '\ufffd').replace(/[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069\ufeff]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 32 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}
