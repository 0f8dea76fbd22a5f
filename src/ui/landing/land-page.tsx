import { count } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { Field } from '../kit/field.tsx';
import { List } from '../kit/list.tsx';
import { Footer, Hints, NoticeText, Page } from '../kit/page.tsx';
import { PageLoop } from '../kit/page-loop.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { pageTitle, spread } from '../kit/text-rows.ts';
import type { Surface } from '../surface.ts';
import { changedFileRow } from './file-row.ts';
import { LAND, type LandExit, Landing } from './landing.ts';

const MESSAGE_ROWS = 6;

export function runLanding({ tty, host }: Surface, threadId: string): Promise<LandExit> {
  const landing = new Landing(host, threadId, (exit) => loop.leave(exit));
  const loop: PageLoop<LandExit> = new PageLoop(tty, {
    view: () => <LandPage landing={landing} />,
    handle: (input) => landing.handle(input),
  });
  loop.redrawOn(landing.state, landing.notices.state);
  landing.preview();
  return loop.run('back', () => landing.notices.finish());
}

function LandPage({ landing }: { landing: Landing }) {
  const { columns } = useWindow();
  const { plan, doing } = landing.state.get();
  const { files = [], conflicts = [], inTheWay = [], worktree } = plan ?? {};
  const route = worktree ? paint.dim(safeLine(`${worktree.branch ?? 'worktree'} → ${worktree.base}`)) : '';
  const title = spread(
    `${pageTitle('Land')}  ${route}`,
    paint.dim(plan ? count(files.length, 'file') : ''),
    columns - 1,
  );
  const noteOf = (path = '') =>
    conflicts.includes(path)
      ? paint.red('conflict')
      : inTheWay.includes(path)
        ? paint.yellow('changed in your checkout')
        : '';
  const footer = (
    <Footer>
      <NoticeText
        notice={doing ? { level: 'info', text: doing } : (landing.notices.state.get().notice ?? landing.standing)}
        maxRows={12}
      />
      {landing.isOpen && (
        <Field field={landing.message} mark=" › " placeholder="The commit's message" maxRows={MESSAGE_ROWS} />
      )}
      <Hints of={landing} hints={[LAND.land, LAND.resolve, LAND.keepBranch, LAND.down, LAND.back]} />
    </Footer>
  );
  return (
    <Page header={<Rows rows={[title]} />} footer={footer}>
      <List
        list={landing.list}
        length={files.length}
        empty=""
        entryRows={(at, width) => files.slice(at, at + 1).map((file) => changedFileRow(file, width, noteOf(file.path)))}
      />
    </Page>
  );
}
