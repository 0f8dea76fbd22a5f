import { expect, test } from 'vitest';
import { LAZY_EMOJI_PATTERN } from '../../scripts/quick-libraries.ts';

test('the lazy emoji pattern agrees with the one that it replaces', () => {
  const lazy = new Function(`return ${LAZY_EMOJI_PATTERN}`)();
  const whole = /^\p{RGI_Emoji}$/v;
  const texts = ['', '👨‍👩‍👧', '🇯🇵', '👍🏽', '1️⃣', '1\u20e3', '❤️‍🔥', 'e\u0301', '\r\n'];
  for (let point = 0; point < 0x20000; point++) {
    const char = String.fromCodePoint(point);
    texts.push(char, `${char}\ufe0f`);
  }
  expect(texts.filter((text) => lazy.test(text) !== whole.test(text))).toEqual([]);
});
