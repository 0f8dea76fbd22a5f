// Reads the quote and list markers at the start of a line.
import { labelKey } from './definitions.ts';
import { ALERTS, type Container, type ListItem } from './piece.ts';

export const MAX_DEPTH = 64;
export const RULE = /^ *([-*_])(?:[ \t]*\1){2,}[ \t]*$/;
export const ITEM = /^( *)(?:[-+*]|(\d{1,9})([.)]))( +|$)/;
const QUOTE = /^ {0,3}> ?/;
const ALERT = /^ *\[!([a-z]+)\](?:[ \t]+|$)/i;
const NOTE = /^( {0,3})\[\^([^\s[\]]{1,100})\]:[ \t]*/;
const TASK = /^\[([ xX])\] +/;

export function indentOf(text: string): number {
  return text.search(/[^ ]|$/);
}

/** Turns the tabs among a line's markers and indent into spaces. */
export function expandIndent(line: string): string {
  if (!line.includes('\t')) return line;
  return line.replace(/^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))+/, (start) =>
    start.split('\t').reduce((done, part) => done + ' '.repeat(4 - (done.length % 4)) + part),
  );
}

/** How many of the open containers a line continues, and what is left of it. */
export function continueContainers(line: string, containers: readonly Container[]): { depth: number; rest: string } {
  let rest = line;
  let depth = 0;
  for (const container of containers) {
    if (container.kind === 'quote') {
      const marker = QUOTE.exec(rest);
      if (!marker) break;
      rest = rest.slice(marker[0].length);
    } else {
      const indent = indentOf(rest);
      // Models indent by two under a number too, which is less than CommonMark asks for.
      if (indent < container.offset + 2 && indent < rest.length) break;
      rest = rest.slice(Math.min(indent, container.indent));
    }
    depth++;
  }
  return { depth, rest };
}

/** The container that starts here, if one does. `sibling` is the one whose place it takes. */
export function openContainer(text: string, sibling?: Container): { container: Container; rest: string } | undefined {
  const quote = QUOTE.exec(text);
  if (quote) {
    const rest = text.slice(quote[0].length);
    const [mark = '', name] = ALERT.exec(rest) ?? [];
    const alert = ALERTS.find((title) => title.toLowerCase() === name?.toLowerCase());
    return { container: { kind: 'quote', alert }, rest: alert ? rest.slice(mark.length) : rest };
  }
  const [start, before = '', label] = NOTE.exec(text) ?? [];
  if (start && label) {
    const note = { label: labelKey(label) };
    return { container: { kind: 'item', offset: before.length, indent: 4, note }, rest: text.slice(start.length) };
  }
  const item = ITEM.exec(text);
  if (!item || RULE.test(text)) return undefined;
  const [marker, offset = '', digits, suffix = '', padding = ''] = item;
  const task = TASK.exec(text.slice(marker.length));
  const container: ListItem = {
    kind: 'item',
    offset: offset.length,
    indent: marker.length - padding.length + (padding.length > 4 ? 1 : padding.length || 1),
    ordinal: digits ? { shown: numberAfter(sibling, Number(digits)), written: Number(digits), suffix } : undefined,
    checked: task ? task[1] !== ' ' : undefined,
  };
  return { container, rest: text.slice(task ? marker.length + task[0].length : container.indent) };
}

/** A list of all ones counts up. Any other keeps its numbers, since the text may refer to them. */
function numberAfter(sibling: Container | undefined, written: number): number {
  const previous = sibling?.kind === 'item' ? sibling.ordinal : undefined;
  return previous?.written === written ? previous.shown + 1 : written;
}
