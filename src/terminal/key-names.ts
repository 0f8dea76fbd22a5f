// Turns what a key sends into its name: `enter`, `ctrl+a`, `alt+left`, `shift+tab`.

const BY_CODE: Record<number, string> = { 9: 'tab', 13: 'enter', 27: 'escape', 127: 'backspace' };
/** The keypad's keys, from the first code that kitty's protocol gives them. */
const KEYPAD = {
  first: 57399,
  names: [
    ...'0123456789./*-+',
    'enter',
    '=',
    ',',
    'left',
    'right',
    'up',
    'down',
    'pageup',
    'pagedown',
    'home',
    'end',
    '',
    'delete',
  ],
};
/** The letters of other layouts, each in the order of the Latin keys that they lie on. iTerm2 does not name that key. */
const LATIN = 'qwertyuiopasdfghjklzxcvbnm';
const LAYOUTS = [
  'йцукенгшщзфывапролдячсмить',
  '           і              ',
  ' ςερτυθιοπασδφγηξκλζχψωβνμ',
  '  קראטוןםפשדגכעיחלךזסבהנמצ',
  'ضصثقفغعهخحشسيبلاتنمئءؤر ىة',
  'ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ',
].join('');
const BY_LETTER: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
};
const BY_NUMBER: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  12: 'f2',
  13: 'f3',
  14: 'f4',
  ...Object.fromEntries([15, 17, 18, 19, 20, 21, 23, 24].map((code, at) => [code, `f${at + 5}`])),
};
const SHIFT = 1;
const ALT = 2;
const CTRL = 4;
const SUPER = 8;

function withModifiers(name: string | undefined, bits: number): string | undefined {
  if (!name || bits & SUPER) return undefined;
  return `${bits & CTRL ? 'ctrl+' : ''}${bits & ALT ? 'alt+' : ''}${bits & SHIFT ? 'shift+' : ''}${name}`;
}

function nameOfCode(code: number): string | undefined {
  const named = BY_CODE[code] ?? KEYPAD.names[code - KEYPAD.first];
  return named ?? (code >= 32 && code < 0xd800 ? String.fromCharCode(code).toLowerCase() : undefined);
}

/** With Ctrl or Alt, a letter of another script means the Latin key in its place. `base` is that key, if it was named. */
function nameOfKey(code: number, bits: number, base?: number): string | undefined {
  const name = nameOfCode(code);
  if (!name || name.length > 1) return withModifiers(name, bits);
  // Shift alone changes what a key types.
  if (!(bits & (CTRL | ALT | SUPER))) return bits & SHIFT ? name.toUpperCase() : name;
  const latin = code > 127 && (base ? nameOfCode(base) : LATIN[LAYOUTS.indexOf(name) % LATIN.length]);
  return withModifiers(latin || name, bits);
}

/** The name of a single character, which may have come after an ESC. */
export function nameOfCharacter(character: string, alt: boolean): string | undefined {
  const code = character.charCodeAt(0);
  const bits = alt ? ALT : 0;
  if (code === 8) return withModifiers('backspace', bits);
  if (code >= 32 || BY_CODE[code]) return nameOfKey(code, bits);
  return withModifiers(code === 0 ? ' ' : nameOfCode(code + 64), bits | CTRL);
}

/** The name of a CSI or SS3 sequence, in xterm's or kitty's form. */
export function nameOfSequence(sequence: string): string | undefined {
  const final = sequence.slice(-1);
  const [first = 1, modifiers = 1, third = 0] = sequence
    .slice(2, -1)
    .split(';')
    .map((field) => Number.parseInt(field, 10) || undefined);
  const bits = modifiers - 1;
  if (final === 'Z') return 'shift+tab';
  if (final === 'u') {
    const [, shifted, base] = /^..\d+:(\d*)(?::(\d+))?/.exec(sequence)?.map(Number) ?? [];
    return nameOfKey(shifted && !(bits & (CTRL | ALT)) ? shifted : first, bits, base);
  }
  if (final === '~') return first === 27 ? nameOfKey(third, bits) : withModifiers(BY_NUMBER[first], bits);
  return withModifiers(BY_LETTER[final], bits);
}

const ALIASES: Record<string, string> = {
  esc: 'escape',
  return: 'enter',
  space: ' ',
  pgup: 'pageup',
  pgdn: 'pagedown',
};

/** The name of a key as a person writes it, such as `Shift+Ctrl+Left`, or nothing where no key has that name. */
export function parseKey(text: string): string | undefined {
  if (/^\P{C}$/u.test(text)) return text;
  const [, held = '', last = ''] = /^((?:(?:ctrl|alt|shift)\+)*)(.+)$/.exec(text.toLowerCase()) ?? [];
  const name = Object.hasOwn(ALIASES, last) ? (ALIASES[last] as string) : last;
  const bits =
    (held.includes('ctrl') ? CTRL : 0) | (held.includes('alt') ? ALT : 0) | (held.includes('shift') ? SHIFT : 0);
  // Shift alone changes the character that a key types.
  if (name.length === 1 && bits === SHIFT) return /[a-z]/.test(name) ? name.toUpperCase() : undefined;
  const isNamed = [BY_CODE, BY_LETTER, BY_NUMBER].some((names) => Object.values(names).includes(name));
  return isNamed || name.length === 1 ? withModifiers(name, bits) : undefined;
}

/** No page gets this key: in raw mode we do what the terminal would have done with it. */
export const SUSPEND_KEY = 'ctrl+z';
