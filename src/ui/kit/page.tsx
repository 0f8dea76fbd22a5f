// The frame of a full-screen page.
import { Box, type BoxProps } from 'ink';
import type { ReactNode } from 'react';
import { paint } from '../../terminal/style.ts';
import { textWidth } from '../../terminal/width.ts';
import { type Command, keyOf } from './commands.ts';
import { type Notice, QUESTION, type Question } from './notices.ts';
import { Rows, useWindow } from './rows.tsx';
import { hang, proseRows, rule } from './text-rows.ts';

type Children = { readonly children: ReactNode };

/** From this height there is room for a line under the header. */
const ROOMY = 20;

/** The props of a box with a line along one side. */
export const lineAt = (side: 'Top' | 'Bottom' | 'Left'): BoxProps => ({
  borderStyle: 'single',
  borderDimColor: true,
  ...{ borderTop: false, borderBottom: false, borderLeft: false, borderRight: false, [`border${side}`]: true },
});

/** Its body takes the room between the two. In a window that is too low for both, the footer stays. */
export function Page({ header, footer, children }: Children & { header: ReactNode; footer: ReactNode }) {
  const { columns, rows } = useWindow();
  return (
    <Box flexDirection="column" justifyContent="flex-end" width={columns} height={rows}>
      <Box flexDirection="column" flexShrink={0} {...(rows >= ROOMY && lineAt('Bottom'))}>
        {header}
      </Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        {children}
      </Box>
      {footer}
    </Box>
  );
}

/** Two panes with a line between them: side by side when the first has a `width`, and otherwise `height` is the second's. */
export function Split({
  width,
  height,
  second,
  children,
}: Children & Pick<BoxProps, 'height'> & { width?: number; second: ReactNode }) {
  if (!second) return children;
  const size = width ? { flexGrow: 1, flexBasis: 0, ...lineAt('Left') } : { height, ...lineAt('Top') };
  return (
    <Box flexDirection={width ? 'row' : 'column'} flexGrow={1} flexBasis={0}>
      <Box flexDirection="column" {...(width ? { width } : { flexGrow: 1, flexBasis: 1, flexShrink: 0 })}>
        {children}
      </Box>
      <Box flexDirection="column" paddingX={1} {...size}>
        {second}
      </Box>
    </Box>
  );
}

/** Its line is a leaf and not a border, which Ink would draw anew, cell by cell, for each key. */
export const Footer = ({ children }: Children) => (
  <Box flexDirection="column" flexShrink={0}>
    <Rows height={1} draw={(width) => [rule(width)]} />
    {children}
  </Box>
);

const MARKS = {
  info: { mark: paint.cyan('•'), style: String },
  done: { mark: paint.green('✓'), style: String },
  error: { mark: paint.red('■'), style: paint.red },
  question: { mark: paint.yellow('?'), style: paint.bold },
};

export function NoticeText({
  notice,
  maxRows = 3,
}: {
  notice?: Omit<Notice, 'level'> & { level: keyof typeof MARKS };
  maxRows?: number;
}) {
  const { columns } = useWindow();
  if (!notice) return null;
  const { mark, style } = MARKS[notice.level];
  const rows = proseRows(notice.text.slice(0, 2000), columns - 4, style);
  return (
    <Rows
      rows={hang(` ${mark} `, rows.length > maxRows ? [...rows.slice(0, maxRows - 1), paint.dim('…')] : rows, '   ')}
    />
  );
}

/** Takes the footer's place while a question waits. */
export const QuestionFooter = ({ question, maxRows }: { question: Question; maxRows?: number }) => (
  <Footer>
    <NoticeText notice={{ level: 'question', text: question.text }} maxRows={maxRows} />
    <Hints of={question} hints={[QUESTION.yes, QUESTION.no]} />
  </Footer>
);

/** A command, or one with another word than its own. */
export type Hint<Context> = Command<Context> | readonly [Pick<Command, 'keys'>, string] | false | undefined;

/** The keys that apply now: as many as fit, and always the last. */
export function Hints<Context>({
  of,
  hints,
  indent = 1,
}: {
  of?: Context;
  hints: readonly Hint<Context>[];
  indent?: number;
}) {
  const wordOf = ({ when, hint }: Command<Context>) =>
    (!when || when(of as Context)) && (typeof hint === 'function' ? hint(of as Context) : hint);
  const draw = (width: number) => {
    const shown = hints.flatMap((hint) => {
      const [command, word] = !hint ? [] : 'run' in hint ? [hint, wordOf(hint)] : hint;
      return word && command?.keys?.length ? [`${paint.cyan(keyOf(command))} ${paint.dim(word)}`] : [];
    });
    while (shown.length > 2 && textWidth(shown.join('  ')) >= width) shown.splice(-2, 1);
    return [shown.join('  ')];
  };
  return <Rows height={1} marginLeft={indent} draw={draw} />;
}
