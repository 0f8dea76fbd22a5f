import { isProse, type Turn } from './model.ts';

/** False only where no formula can use a macro, which spares most threads the reading of their past. */
export const mayUseMacros = (turns: readonly Turn[]) =>
  turns.some(({ items }) =>
    items.some(
      (item) => isProse(item) && /\\[a-zA-Z]/.test(item.text) && /\$|\\[([b]|(?:```|~~~)[ {]*math/.test(item.text),
    ),
  );
