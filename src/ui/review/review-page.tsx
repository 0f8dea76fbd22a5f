import { Box } from 'ink';
import type { Input } from '../../terminal/input.ts';
import { paint } from '../../terminal/style.ts';
import { FIELD } from '../field/text-field.ts';
import { press } from '../kit/commands.ts';
import { ENTRY, Field } from '../kit/field.tsx';
import { HelpView } from '../kit/help.tsx';
import { QUESTION } from '../kit/notices.ts';
import { Footer, Hints, lineAt, NoticeText, Page, QuestionFooter, Split } from '../kit/page.tsx';
import { PageLoop } from '../kit/page-loop.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { proseRows, shortLine } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import { REVIEW, VERDICT } from './commands.ts';
import { placeOf } from './notes.ts';
import { Review, type ReviewExit } from './review.ts';
import { diffPaneRows, fileRows, headerRows, listRows } from './review-rows.ts';

/** From this width the files stand beside the diff. */
const WIDE = 110;
/** A comment is stored this soon after a key. */
const SAVE_MS = 400;

export async function runReview({ host, tty }: Surface, { threadId }: { threadId: string }): Promise<ReviewExit> {
  const review = new Review(host, threadId, await host.call('readChanges', { threadId }));
  const { notices } = review;
  const opening = review.showFile(review.fileIndex);
  notices.attempt(opening);
  await opening.catch(() => {});
  let saving: NodeJS.Timeout | undefined;
  const save = () => {
    clearTimeout(saving);
    saving = undefined;
    notices.attempt(review.keepEntry());
  };
  const act = (input: Input) => {
    const [question] = notices.state.get().questions;
    if (question) return press(question, input, QUESTION);
    notices.clear();
    if (review.help.isOpen) return review.help.handle(input, REVIEW);
    if (!review.entry) return press(review, input, REVIEW, VERDICT);
    saving ??= setTimeout(save, SAVE_MS);
    return press(review, input, ENTRY) || review.entry?.field.handle(input);
  };
  const loop: PageLoop<ReviewExit> = new PageLoop(tty, {
    view: () => <ReviewPage review={review} />,
    handle: (input) => {
      const work = act(input);
      // The next key is meant for what this one brings up.
      if (work instanceof Promise) notices.attempt(loop.holdKeys(() => work).finally(loop.invalidate));
    },
  });
  review.leave = loop.leave;
  loop.redrawOn(notices.state);
  const exit = await loop.run('back', () => {
    save();
    return notices.finish();
  });
  const unsaved = (await review.notes.flush()).map((comment) => `${placeOf(comment)}\n${comment.text}`);
  if (unsaved.length > 0) {
    const text = ['Your comments could not be saved, so here they are:', ...unsaved].join('\n');
    tty.screen.paint(proseRows(text, tty.size.get().columns), []);
  }
  return exit;
}

function ReviewPage({ review }: { review: Review }) {
  const { columns } = useWindow();
  return (
    <Page header={<Rows rows={headerRows(review, columns)} />} footer={<ReviewFooter review={review} />}>
      <Body review={review} />
    </Page>
  );
}

function Body({ review }: { review: Review }) {
  const { columns, rows } = useWindow();
  const { files, comparison } = review.changes;
  if (review.help.isOpen)
    return <HelpView help={review.help} left={{ Moving: REVIEW }} right={{ Reviewing: VERDICT }} />;
  if (review.noteIndex !== undefined) return <Rows draw={(width, height) => listRows(review, width, height)} />;
  if (files.length === 0) {
    const why = comparison ? 'No file has changed.' : 'This task has no checkpoint, and is not in a git repository.';
    return <Rows rows={['', `  ${paint.dim(why)}`]} />;
  }
  const list = <Rows draw={(width, height) => fileRows(review, width, height)} />;
  const diff = <Rows draw={(width, height) => diffPaneRows(review, width, height)} />;
  if (columns >= WIDE)
    return (
      <Split width={Math.min(44, Math.max(30, columns >> 2))} second={diff}>
        {list}
      </Split>
    );
  const listHeight = Math.min(files.length, Math.floor(rows / 7));
  return (
    <>
      {listHeight > 1 && (
        <Box flexDirection="column" flexShrink={0} height={listHeight + 1} {...lineAt('Bottom')}>
          {list}
        </Box>
      )}
      <Box flexDirection="column" flexGrow={1} flexBasis={0} paddingX={1}>
        {diff}
      </Box>
    </>
  );
}

function ReviewFooter({ review }: { review: Review }) {
  const { entry, notices } = review;
  const { notice, questions } = notices.state.get();
  const [question] = questions;
  if (question) return <QuestionFooter question={question} />;
  const { send, tick, show, comment, seen, list, undo, discardHunk } = VERDICT;
  const { nextFile, nextHunk, land, nextTurn, search, chat, back, help } = REVIEW;
  const hints = [send, tick, show, comment, list, seen, nextFile, undo, land, nextHunk, discardHunk, nextTurn];
  return (
    <Footer>
      <NoticeText notice={notice} />
      {entry?.comment && <Rows rows={[paint.dim(` Comment on ${shortLine(placeOf(entry.comment))}`)]} />}
      {entry && <Field field={entry.field} mark={entry.comment ? ' › ' : ' / '} maxRows={5} />}
      {entry?.comment && (
        <Hints
          hints={[
            [ENTRY.accept, 'keep'],
            [FIELD.newline, 'new line'],
          ]}
        />
      )}
      {entry && !entry.comment && (
        <Hints
          hints={[
            [ENTRY.accept, 'find'],
            [ENTRY.leave, 'cancel'],
          ]}
        />
      )}
      {!entry && <Hints of={review} hints={[...hints, VERDICT.delete, search, chat, back, help]} />}
    </Footer>
  );
}
