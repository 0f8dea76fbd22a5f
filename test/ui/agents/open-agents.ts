import { KEY } from '../../support/pty-terminal.ts';

const LIST_WIDTH = 70;

/** The agents page in a pty, with the preview beside the list. */
export function openAgents(lab, options = {}) {
  const terminal = lab.open(['agents'], { cols: 2 * LIST_WIDTH, rows: 44, ...options });
  const listed = () =>
    terminal
      .screen()
      .split('\n')
      .filter((row) => row.indexOf('│', LIST_WIDTH - 4) > 0)
      .map((row) => row.slice(0, LIST_WIDTH).trimEnd());
  const current = () => listed().find((row) => row.startsWith('›')) ?? '';
  const tasks = () => listed().filter((row) => /^[› ][■ ][│├└ ]*[◆●✓✗◐○] /.test(row));
  return Object.assign(terminal, {
    list: () => listed().join('\n'),
    tasks,
    untilOn: (text) => terminal.until(() => current().includes(text)),
    /** Presses a key and waits for what it should show. */
    press(key, wanted) {
      terminal.write(key);
      return terminal.until(wanted);
    },
    async goTo(text) {
      const find = () => tasks().findIndex((row) => row.includes(text));
      await terminal.until(() => find() >= 0);
      // The rows may move meanwhile, as the inbox is read.
      do {
        const place = find();
        terminal.write('\x1b[H', KEY.down.repeat(Math.max(0, place)));
        await terminal.until(() => current().includes(text) || find() !== place);
      } while (!current().includes(text));
    },
  });
}
