const TOKEN = /\\(?:begin|end)\s*\{[a-zA-Z]+\*?\}|\\[a-zA-Z]+|\\?[\s\S]/gu;

/** Splits TeX into commands and characters. `\begin{name}` and `\end{name}` are one token each. */
export function tokenize(tex: string): string[] {
  return tex.match(TOKEN) ?? [];
}

/** The parts of a `\begin{name}` or `\end{name}` token. */
export function environmentOf(token: string): { opens: boolean; name: string } | undefined {
  if (token.length < 7 || !token.endsWith('}')) return undefined;
  return { opens: token.startsWith('\\begin'), name: token.slice(token.indexOf('{') + 1, -1) };
}
