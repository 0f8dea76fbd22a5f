export interface Options {
  /** The Codex home. By default the setting, `CODEX_HOME`, then `~/.codex`. */
  readonly codexHome?: string;
  /** Another machine to work on: a host in the settings, or an ssh destination. */
  readonly host?: string;
  /** Used in place of `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Ends a wait. It never stops a turn that was started. */
  readonly signal?: AbortSignal;
  /** Hears a line about each step of a long wait. It is outside text, which may hold terminal controls. */
  readonly onProgress?: (message: string) => void;
  /** Takes the text of `exportThread` piece by piece, in place of the result. A promise holds the next piece back. */
  readonly write?: (text: string) => unknown;
}
