import { type Macros, mayDefine, NO_MACROS } from '../math/macros.ts';
import type { Item } from '../thread/model.ts';
import { DocumentReader } from './parse/document.ts';

/** The macros that hold after a Markdown text. */
export function macrosAfterText(text: string, macros: Macros = NO_MACROS): Macros {
  if (!mayDefine(text)) return macros;
  const reader = DocumentReader.of(text, macros);
  while (reader.read());
  return reader.macros;
}

/** Reasoning defines nothing for later items, since it is seldom shown. */
export function macrosAfter(items: readonly Item[], macros: Macros = NO_MACROS): Macros {
  return items.reduce(
    (before, item) =>
      item.kind === 'user' || item.kind === 'assistant' || item.kind === 'proposal'
        ? macrosAfterText(item.text, before)
        : before,
    macros,
  );
}

/** The macros that hold where an item begins. */
export function macrosBefore(item: Item, items: readonly Item[], earlier?: Macros): Macros {
  const at = items.findIndex(({ id }) => id === item.id);
  return macrosAfter(at < 0 ? items : items.slice(0, at), earlier);
}

/** The macros that hold where a record of a trajectory begins. */
export function macrosOfRecord(
  record: { readonly item: Item } | undefined,
  { sections, earlierMacros }: Recorded,
): Macros {
  if (!record) return NO_MACROS;
  const isIts = ({ item }: { readonly item: Item }) => item.id === record.item.id;
  const told = sections.filter(({ rolledBack, records }) => !rolledBack || records.some(isIts));
  return macrosBefore(
    record.item,
    told.flatMap(({ records }) => records.map(({ item }) => item)),
    earlierMacros,
  );
}

interface Recorded {
  readonly sections: readonly { readonly rolledBack?: boolean; readonly records: readonly { readonly item: Item }[] }[];
  readonly earlierMacros?: Macros;
}
