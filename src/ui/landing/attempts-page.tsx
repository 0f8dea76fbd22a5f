import { count, formatNumber, formatSeconds } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../terminal/width.ts';
import { sizeLabel } from '../kit/change-labels.ts';
import { Footer, Hints, NoticeText, Page, QuestionFooter } from '../kit/page.tsx';
import { PageLoop } from '../kit/page-loop.ts';
import { Rows } from '../kit/rows.tsx';
import { hang, pageTitle, proseRows, shortLine } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import { ATTEMPTS, type Attempt, Attempts, type AttemptsExit } from './attempts.ts';
import { changedFileRow } from './file-row.ts';

const HEADINGS = ['', 'Model', 'Status', 'Changes', 'Last test', 'Time', 'Tokens'];
const STYLES = {
  working: paint.cyan,
  'needs you': paint.yellow,
  landed: paint.green,
  done: paint.green,
  failed: paint.red,
  stopped: paint.yellow,
};
const LISTED_FILES = 10;

export function runAttempts({ tty, host }: Surface, threadId: string): Promise<AttemptsExit> {
  const page = new Attempts(host, threadId, (exit) => loop.leave(exit));
  const loop: PageLoop<AttemptsExit> = new PageLoop(tty, {
    view: () => <AttemptsPage page={page} />,
    handle: (input) => page.handle(input),
  });
  const closed = new AbortController();
  loop.redrawOn(page.state, page.notices.state);
  page.notices.attempt(page.follow(closed.signal));
  return loop.run('back', () => {
    closed.abort();
    return page.notices.finish();
  });
}

function AttemptsPage({ page }: { page: Attempts }) {
  const { title, attempts } = page.state.get();
  const {
    notice,
    questions: [question],
  } = page.notices.state.get();
  const { chat, review, land, binOthers, back } = ATTEMPTS;
  const footer = question ? (
    <QuestionFooter question={question} />
  ) : (
    <Footer>
      <NoticeText notice={notice} />
      <Hints of={page} hints={[chat, review, land, binOthers, back]} />
    </Footer>
  );
  const draw = (width: number) =>
    (page.current ? [...tableRows(attempts, page.current), '', ...detailRows(page.current, width)] : []).map((row) =>
      truncate(row, width),
    );
  return (
    <Page header={<Rows rows={[`${pageTitle('Attempts')}  ${shortLine(title)}`]} />} footer={footer}>
      <Rows draw={draw} />
    </Page>
  );
}

function tableRows(attempts: readonly Attempt[], current: Attempt): string[] {
  const cells = attempts.map((attempt, at) => {
    const { model, status, size, test, elapsedMs, tokens } = attempt;
    return [
      attempt === current ? paint.cyan.bold(`› ${at + 1}`) : `  ${at + 1}`,
      truncate(safeLine(model ?? ''), 20),
      STYLES[status](status),
      size?.files
        ? `${count(size.files, 'file')} ${sizeLabel(size)}`
        : paint.dim(size && status !== 'landed' ? 'none' : ''),
      test ? (test.hasPassed ? paint.green('✓ passed') : paint.red('✗ failed')) : paint.dim('none seen'),
      elapsedMs === undefined ? '' : formatSeconds(Math.round(elapsedMs / 1000)),
      tokens === undefined ? '' : formatNumber(tokens),
    ];
  });
  const rows = [HEADINGS.map((heading) => paint.dim(heading)), ...cells];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => textWidth(row[column] ?? ''))));
  return rows.map((row) => row.map((cell, column) => fit(cell, widths[column] ?? 0)).join('  '));
}

function detailRows({ files = [], test, answer }: Attempt, width: number): string[] {
  return [
    ...files.slice(0, LISTED_FILES).map((file) => changedFileRow(file, width)),
    ...(files.length > LISTED_FILES ? [paint.dim(`   and ${files.length - LISTED_FILES} more`)] : []),
    ...(test ? ['', ` ${test.hasPassed ? paint.green('✓') : paint.red('✗')} ${shortLine(test.command)}`] : []),
    ...(answer ? ['', ...hang(' • ', proseRows(answer, width - 4), '   ')] : []),
  ];
}
