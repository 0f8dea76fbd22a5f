import type { FileChange, Item } from '../thread/model.ts';

export interface Part {
  readonly title: string;
  readonly form: 'markdown' | 'code' | 'json' | 'diff' | 'text';
  /** Verbatim. */
  readonly text: string;
  /** A language's name, or a file's extension. */
  readonly language?: string;
}

const PLAN_MARKS = { pending: '[ ]', inProgress: '[>]', completed: '[x]' };

/** What an item holds, and then what the model wrote and was told where that differs. Empty parts are left out. */
export function partsOf(item: Item): Part[] {
  const parts = contentOf(item);
  const { input = '', output = '' } = item.call ?? {};
  const isNew = (text: string) => !parts.some((part) => part.text === text);
  if (isNew(input)) parts.push(data('Arguments', input));
  if (isNew(output)) parts.push(data('Sent to the model', output));
  return parts.filter(({ text }) => text !== '');
}

function contentOf(item: Item): Part[] {
  const prose = (title: string, text = ''): Part => ({ title, form: 'markdown', text });
  const plain = (title: string, text = ''): Part => ({ title, form: 'text', text });
  switch (item.kind) {
    case 'user':
      return [prose('Prompt', item.text), plain('Attachments', item.images.join('\n'))];
    case 'assistant':
    case 'proposal':
      return [prose('Output', item.text)];
    case 'reasoning':
      return [prose('Reasoning', item.text)];
    case 'plan':
      return [
        prose('Explanation', item.explanation),
        plain('Plan', item.steps.map(({ status, text }) => `${PLAN_MARKS[status]} ${text}`).join('\n')),
      ];
    case 'command':
      return [{ title: 'Command', form: 'code', text: item.command, language: 'bash' }, data('Output', item.output)];
    case 'patch':
      return item.changes.map(changePart);
    case 'tool': {
      const cell: Part = { title: 'Code', form: 'code', text: item.input, language: 'javascript' };
      return [item.name === 'exec' ? cell : data('Input', item.input), data('Output', item.output)];
    }
    case 'search':
      return [plain('Query', item.query)];
    case 'image':
      return [plain('File', item.path)];
    case 'subagent':
      return [prose('Message', item.text)];
    case 'compaction':
      return [prose('Summary', item.summary)];
    case 'context':
      return [item.role === 'system' ? prose('System prompt', item.text) : data('Content', item.text)];
    case 'notice':
      return [plain('Notice', item.text)];
    case 'unknown':
      return [plain('Record type', item.type)];
  }
}

function changePart({ path, kind, movedTo, diff }: FileChange): Part {
  const title = `${{ add: 'Added', delete: 'Deleted', update: 'Changed' }[kind]} ${path}${movedTo ? ` → ${movedTo}` : ''}`;
  return { title, form: kind === 'update' ? 'diff' : 'code', text: diff, language: /\.(\w+)$/.exec(path)?.[1] };
}

/** Only a whole object or array counts as JSON. */
function data(title: string, text: string): Part {
  try {
    return { title, form: /^\s*[[{]/.test(text) && JSON.parse(text) ? 'json' : 'text', text };
  } catch {
    return { title, form: 'text', text };
  }
}
