import type { Item, Thread, Turn } from '../thread/model.ts';
import { portableMarkdown } from './portable.ts';

/** A thread as a document. What people and the model wrote goes in untouched, but for the model's markup. */
export function threadMarkdown(thread: Thread): string {
  const pieces = thread.turns.flatMap((turn) => [...turn.items.map(itemMarkdown), endingMarkdown(turn)]);
  return titleMarkdown(thread) + pieces.join('');
}

export const titleMarkdown = ({ id, name }: Pick<Thread, 'id' | 'name'>) =>
  `# ${name?.replace(/\s+/g, ' ') ?? `Thread ${id ?? 'with no id'}`}\n`;

export const itemMarkdown = (item: Item) =>
  sectionOf(item)
    .map((block) => `\n${block}\n`)
    .join('');

export const endingMarkdown = ({ state, error }: Turn) =>
  state === 'completed' ? '' : `\n_Turn ${state}${error ? `: ${error}` : ''}_\n`;

const SPEAKERS = { assistant: '## Codex', proposal: '## Plan', reasoning: '### Reasoning' };

function sectionOf(item: Item): string[] {
  const ending = item.state === 'completed' ? '' : ` (${item.state})`;
  switch (item.kind) {
    case 'user':
      return ['## User', item.text, ...item.images.map((image) => `![image](<${image}>)`)];
    case 'assistant':
    case 'proposal':
    case 'reasoning':
      return item.text ? [SPEAKERS[item.kind] + ending, portableMarkdown(item.text)] : [];
    case 'command': {
      const exit = item.exitCode === undefined ? ending : ` (exit ${item.exitCode})`;
      return [`### Command${exit}`, ...fenced(item.command, 'sh'), ...fenced(item.output)];
    }
    case 'patch':
      return item.changes.flatMap(({ kind, path, movedTo, diff }) => [
        `### File ${kind}: ${path}${movedTo ? ` → ${movedTo}` : ''}${ending}`,
        ...fenced(diff, kind === 'update' ? 'diff' : ''),
      ]);
    case 'tool':
      return [`### Tool ${item.name}${ending}`, ...fenced(item.input), ...fenced(item.output)];
    case 'plan':
      return [
        '### Steps',
        item.steps.map(({ status, text }) => `- [${status === 'completed' ? 'x' : ' '}] ${text}`).join('\n'),
      ];
    case 'search':
      return ['### Web search', ...fenced(item.query)];
    case 'image':
      return item.path ? [`![${item.generated ? 'generated' : 'viewed'} image](<${item.path}>)`] : [];
    case 'subagent':
      return [`### Subagent ${item.action}${ending}`, ...fenced(item.text)];
    case 'compaction':
      return ['_The context was compacted._'];
    case 'notice':
      return [`_${item.text}_`];
    case 'context':
    case 'unknown':
      return [];
  }
}

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string, language = ''): string[] {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return text ? [`${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`] : [];
}
