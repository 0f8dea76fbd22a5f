/** The build puts this in place of Node's, for the math scanner that the page shares with the terminal. */
export const Buffer = { byteLength: (text: string) => new TextEncoder().encode(text).length };
