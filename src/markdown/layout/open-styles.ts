const LINK_END = '\x1b]8;;\x1b\\';

/** Follows a string's SGR and link sequences, so that a row can close what is open and the next reopen it. */
export class OpenStyles {
  #open: { readonly sequence: string; readonly closer: string }[] = [];

  get opening(): string {
    return this.#open.map(({ sequence }) => sequence).join('');
  }

  get closing(): string {
    return this.#open.reduce((closers, { closer }) => closer + closers, '');
  }

  apply(sequence: string): void {
    const code = sequence[1] === '[' ? Number.parseInt(sequence.slice(2), 10) || 0 : undefined;
    if (code === 0) {
      this.#open = this.#open.filter(({ closer }) => closer === LINK_END);
      return;
    }
    const closer = code === undefined ? LINK_END : `\x1b[${closingCode(code)}m`;
    // Bold and dim share a closer yet add up. Any other style replaces the one with the same closer.
    const adds = code === 1 || code === 2;
    this.#open = this.#open.filter((style) => (adds ? style.sequence !== sequence : style.closer !== closer));
    if (sequence !== closer) this.#open.push({ sequence, closer });
  }
}

function closingCode(code: number): number {
  if (code < 10) return 20 + Math.max(code, 2);
  if (code < 30) return code;
  return code < 40 || (code >= 90 && code < 100) ? 39 : 49;
}
