import { firstCharacters } from '../base/text.ts';
import { type Approval, type FileChange, type Item, runningTurn, type Thread } from './model.ts';

const LINE_LENGTH = 200;

/** The first line that says something. It stops changing early in a stream, so a row is not redrawn for each delta. */
export function firstLine(text: string): string {
  const line = /\S[^\r\n]*/.exec(text.slice(0, 10 * LINE_LENGTH))?.[0] ?? '';
  return line.length > LINE_LENGTH ? firstCharacters(line, LINE_LENGTH) : line.trimEnd();
}

/** What a thread is asking or doing, or why its last turn failed. */
export function activityOf(thread: Thread): string | undefined {
  const [approval] = thread.approvals;
  if (approval) return firstLine(requestOf(approval));
  const turn = runningTurn(thread);
  if (!turn) return firstLine(thread.turns.at(-1)?.error ?? '') || undefined;
  const item = turn.items.findLast(({ state }) => state === 'running') ?? turn.items.at(-1);
  return (item && firstLine(workOf(item))) || 'Thinking';
}

const filesOf = (changes: readonly FileChange[]) =>
  changes.map(({ path }) => path.split('/').at(-1)).join(', ') || 'files';

export function requestOf({ subject }: Approval): string {
  switch (subject.kind) {
    case 'command':
      return `Asks to ${subject.isInput ? 'type' : 'run'} ${subject.command}`;
    case 'patch':
      return `Asks to edit ${filesOf(subject.changes)}`;
    case 'access':
      return `Asks for access: ${subject.grants.join(', ')}`;
    case 'tool':
      return subject.message;
    case 'form':
      return subject.message || (subject.fields[0]?.title ?? 'Asks a question');
  }
}

/** A summary is made of parts that each begin with a bold line. Raw reasoning has none, and gives its first. */
function titleOfReasoning(text: string): string {
  const titles = text.slice(-20 * LINE_LENGTH).match(/^\*\*[^*\n]+\*\*(?=[ \t\r]*$)/gm);
  return firstLine(titles?.at(-1) ?? text).replaceAll('**', '');
}

export function workOf(item: Item): string {
  const running = item.state === 'running';
  switch (item.kind) {
    case 'assistant':
    case 'proposal':
      return item.joinedLate ? 'Writing' : item.text;
    case 'reasoning':
      return item.joinedLate ? '' : titleOfReasoning(item.text);
    case 'plan':
      return item.steps.find(({ status }) => status === 'inProgress')?.text ?? '';
    case 'command':
      return `${running ? 'Running' : 'Ran'} ${item.command}`;
    case 'patch':
      return `${running ? 'Editing' : 'Edited'} ${filesOf(item.changes)}`;
    case 'tool':
      if (item.waitMs !== undefined) return running ? 'Waiting' : 'Waited';
      return `${running ? 'Calling' : 'Called'} ${item.name}`;
    case 'search':
      return `Searching for ${item.query}`;
    case 'subagent':
      return running ? 'Waiting for subagents' : '';
    case 'compaction':
      return running ? 'Compacting the context' : '';
    case 'notice':
      return item.text;
    default:
      return '';
  }
}
