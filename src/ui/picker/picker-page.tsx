import { basename } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { shortenPath } from '../../base/paths.ts';
import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint, unstyled } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import type { Task } from '../../thread/task.ts';
import { keyOf } from '../kit/commands.ts';
import { Field } from '../kit/field.tsx';
import { List } from '../kit/list.tsx';
import { Footer, Hints, NoticeText, Page, Split } from '../kit/page.tsx';
import { PageLoop } from '../kit/page-loop.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { DOT, pageTitle, spread } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import { ageOf, titleOf } from '../tasks/labels.ts';
import { projectOf, type Row } from '../tasks/listing.ts';
import { HEADED, previewRows, SIDE_BY_SIDE } from '../tasks/preview-rows.ts';
import { PICKER, Picker, type Purpose } from './picker.ts';

/** Gives each thread that the user picks to `use`, until that gives a result. Its failure is shown in the picker. */
export async function runPicker<Result>(
  surface: Surface,
  purpose: Purpose & { readonly all?: boolean },
  use: (threadId: string) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const board = await surface.host.watch('tasks');
  const picker = new Picker(board, surface, purpose);
  if (purpose.all) picker.list.show({ folder: undefined });
  try {
    for (;;) {
      const view = () => <PickerPage picker={picker} />;
      const loop = new PageLoop<string | undefined>(surface.tty, { view, handle: (input) => picker.handle(input) });
      picker.leave = loop.leave;
      loop.redrawOn(...picker.stores);
      picker.notices.attempt(board.call('loadTasks'));
      picker.resume();
      const threadId = await loop.run(undefined);
      picker.pause();
      if (!threadId) return undefined;
      try {
        if (purpose.opens && picker.isInArchive) await board.call('restoreThread', { threadId });
        const result = await use(threadId);
        if (result !== undefined) return result;
      } catch (error) {
        picker.notices.say('error', messageOf(error));
      }
    }
  } finally {
    board.close();
  }
}

function PickerPage({ picker }: { picker: Picker }) {
  const { columns } = useWindow();
  const { purpose, list, field, board, notices, isInArchive } = picker;
  const { complete, problem } = board.get();
  const { isSearching } = picker.state.get();
  const { folder } = list.options.get();
  const { rows } = list.listing;
  const task = list.current?.task;
  picker.previewTask(task?.id);

  const scope = purpose.folder ? ` in ${folder ? 'this folder' : 'all folders'}` : '';
  const amount = complete ? count(rows.length, isInArchive ? 'archived thread' : 'thread') + scope : '';
  const title = pageTitle(purpose.title);
  const header = (
    <>
      <Rows rows={[spread(title, paint.dim(isSearching ? 'searching messages…' : amount), columns - 1)]} />
      <Field field={field} mark=" › " placeholder="Type to search titles, folders and messages" />
    </>
  );
  const footer = (
    <Footer>
      <NoticeText notice={notices.state.get().notice ?? (problem && { level: 'error', text: problem.message })} />
      <Hints of={picker} hints={[PICKER.choose, PICKER.folders, PICKER.archive, PICKER.back]} />
    </Footer>
  );
  const wider = folder ? ` ${keyOf(PICKER.folders)} looks in all folders.` : '';
  const empty =
    complete && !isSearching ? (field.text ? 'No thread matches.' : 'There are no threads here.') + wider : '';
  const preview = task && <Rows draw={(width, height) => paneRows(picker, task, width, height)} />;
  return (
    <Page header={header} footer={footer}>
      <Split width={columns >= SIDE_BY_SIDE ? columns >> 1 : undefined} height="50%" second={preview}>
        <List
          list={list}
          length={rows.length}
          empty={empty}
          entryRows={(at, width) => threadRows(rows[at], at === list.index, width)}
        />
      </Split>
    </Page>
  );
}

function threadRows(row: Row | undefined, isCurrent: boolean, width: number): string[] {
  if (!row) return [];
  const { task, branch, snippet } = row;
  const found = snippet ? DOT + paint.dim.italic(safeLine(snippet)) : '';
  const title = snippet ? truncate(titleOf(task), Math.floor(width / 3)) : titleOf(task);
  const where = `${truncate(safeLine(basename(task.inbox?.worktree ? projectOf(task) : task.cwd)), 16)} ${ageOf(task, Date.now()).padStart(4)}`;
  const line = spread(`${paint.dim(branch)}${title}${found}`, paint.dim(where), width - 3);
  return [isCurrent ? paint.cyan.inverse(`› ${unstyled(line)} `) : `  ${line}`];
}

function paneRows(picker: Picker, task: Task, width: number, height: number): string[] {
  const place = paint.dim(safeLine(`${shortenPath(task.cwd, picker.surface.env)} · ${task.id}`));
  const head = height >= HEADED ? [paint.bold(titleOf(task)), place, ''] : [];
  return [...head, ...previewRows(picker, task, width, height - head.length)];
}
