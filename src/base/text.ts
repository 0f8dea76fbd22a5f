/** A whole number with commas. The first call of `toLocaleString` loads locale data, which a first frame cannot afford. */
export const formatNumber = (amount: number) => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (amount: number, noun: string) => `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** It splits no surrogate pair, and costs the same however long the text is. */
export const firstCharacters = (text: string, length: number) =>
  [...text.slice(0, 2 * length)].slice(0, length).join('');

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
