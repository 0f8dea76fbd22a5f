import { pictureLink, pictureReason } from '../../../markdown/layout/picture-label.ts';
import type { View } from './view.ts';

/** A picture that an item carries. `name` is its path as a link, or empty, and `reason` says why it has no `rows`. */
export function pictureParts(source: string, view: View, maxColumns: number) {
  const { drawings, folder, since } = view;
  const answer = drawings.picture?.({ source }, { maxColumns, folder, since }) ?? {};
  const shown = answer === 'pending' ? {} : answer;
  return {
    name: source.startsWith('data:') ? '' : pictureLink(view.showPath(source), shown),
    reason: pictureReason(shown),
    rows: shown.drawing?.rows ?? [],
  };
}
