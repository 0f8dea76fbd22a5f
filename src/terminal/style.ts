import { Chalk } from 'chalk';

export type Style = (text: string) => string;

/**
 * Styles for rows. They keep to the terminal's own sixteen colours, which suit both dark and light themes.
 * They are always on here; the flush removes what the output should not have.
 */
export const paint = new Chalk({ level: 1 });

/** Makes `label` a hyperlink. The target is percent-encoded, so it cannot end the sequence. */
export function link(label: string, url: string): string {
  const target = url.replace(/[^!-~]+/g, (run) => Buffer.from(run).toString('hex').replace(/../g, '%$&'));
  return `\x1b]8;;${target}\x1b\\${label}\x1b]8;;\x1b\\`;
}

export const STYLE_OR_LINK = /\x1b\[[\d;:]*m|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** A row without its styles and links. */
export function unstyled(row: string): string {
  return row.replace(STYLE_OR_LINK, '');
}
