import { portableMarkdown } from '../../../markdown/portable.ts';
import type { Item, Thread } from '../../../thread/model.ts';

/** A thread as a document. What people and the model wrote goes in untouched, but for the model's markup. */
export function threadMarkdown({ id, name, turns }: Thread): string {
  const sections = turns.flatMap(({ items, state, error }) => [
    ...items.flatMap(sectionOf),
    ...(state === 'completed' ? [] : [`_Turn ${state}${error ? `: ${error}` : ''}_`]),
  ]);
  return `${[`# ${name?.replace(/\s+/g, ' ') ?? `Thread ${id}`}`, ...sections].join('\n\n')}\n`;
}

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
