import type { Input } from '../../terminal/input.ts';
import type { TextField } from '../field/text-field.ts';
import { press } from '../kit/commands.ts';
import { ENTRY } from '../kit/field.tsx';
import { TRAJECTORY, toMatch } from './commands.ts';
import type { Explorer } from './explorer.ts';
import { INSPECTOR } from './inspector-commands.ts';
import { GRAPH, LEDGER, TIME } from './view-commands.ts';

/** Gives a key to the part of the page that has the keys: the search field, the help, the inspector or the view. */
export function handleTrajectoryKey(page: Explorer, input: Input): void {
  const { view, inspecting, search } = page.state.get();
  const own = inspecting
    ? [INSPECTOR]
    : page.isListing
      ? []
      : { ledger: [LEDGER], time: [TIME, LEDGER], graph: [GRAPH], statistics: [] }[view];
  page.notices.clear();
  if (search) editSearch(page, search, input);
  else if (page.help.isOpen) page.help.handle(input, TRAJECTORY);
  else page.notices.attempt(press<Explorer>(page, input, ...own, TRAJECTORY));
}

function editSearch(page: Explorer, field: TextField, input: Input): void {
  const { inspecting } = page.state.get();
  const close = (isAccepted: boolean) => {
    page.state.patch({ search: undefined });
    if (!isAccepted) field.set('');
    if (inspecting || !field.text.trim() || page.isListing) return;
    if (page.view !== 'graph') page.ledger.moveBy(0);
    if (page.view === 'graph' || page.ledger.current?.type === 'section') toMatch(1)(page);
  };
  if (!press({ close }, input, ENTRY)) field.handle(input);
  if (inspecting) page.inspector.search.setQuery(field.text);
  else if (page.ledger.query !== field.text) {
    page.ledger.query = field.text;
    page.refilter();
  }
}
