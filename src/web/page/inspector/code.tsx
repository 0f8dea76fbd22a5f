// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and their runs are known by position
import { common, createLowlight } from 'lowlight';
import { use, useMemo, useState } from 'react';
import { formatCount } from '../../../trajectory/format.ts';
import { patternOf } from '../../../trajectory/search.ts';
import { QueryContext } from '../use-highlight.ts';
import { colouredLines, hasEscapes, type Run } from './ansi.ts';

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const CHARACTERS_AT_ONCE = 30_000;
const BEFORE_MATCH = 2000;
// Some grammars take quadratic time on a long line.
const LONG_LINE = /^.{2000}/m;

export function Code({ text, language }: { text: string; language: string | undefined }) {
  const [limit, setLimit] = useState(CHARACTERS_AT_ONCE);
  const [showsStart, setShowsStart] = useState(false);
  const query = use(QueryContext);
  const { start, line } = useMemo(() => startFor(text, showsStart ? '' : query), [text, query, showsStart]);
  const lines = useMemo(() => linesOf(text.slice(start, start + limit), language), [text, start, limit, language]);
  return (
    <>
      {start > 0 && (
        <button type="button" className="code-more" onClick={() => setShowsStart(true)}>
          Show from the start ({formatCount(start)} characters before)
        </button>
      )}
      <pre className="code">
        {lines.map((runs, index) => (
          // A diff's own lines are not the file's, whose numbers stand in its hunks' headings.
          <div key={index} data-line={language === 'diff' ? undefined : index + line}>
            <code>
              {runs.map((run, at) => (
                <span key={at} className={run.className} style={run.style}>
                  {run.text}
                </span>
              ))}
            </code>
          </div>
        ))}
      </pre>
      {text.length > start + limit && (
        <button type="button" className="code-more" onClick={() => setLimit(limit * 4)}>
          Show more ({formatCount(text.length - start - limit)} characters left)
        </button>
      )}
    </>
  );
}

/** A text whose first match lies past what is drawn at once starts shortly before that match. */
function startFor(text: string, query: string): { start: number; line: number } {
  const at = query ? text.search(patternOf(query)) : -1;
  if (at + query.length <= CHARACTERS_AT_ONCE) return { start: 0, line: 1 };
  const near = Math.max(0, at - BEFORE_MATCH);
  const start = near + text.slice(near, at).indexOf('\n') + 1;
  return { start, line: text.slice(0, start).split('\n').length };
}

function linesOf(source: string, language: string | undefined): Run[][] {
  const text = source.replaceAll('\r\n', '\n').replace(/\n$/, '');
  if (language === 'diff') return text.split('\n').map((line) => [{ text: line, className: diffClass(line) }]);
  if (language === 'text' && hasEscapes(text)) return colouredLines(text);
  const lines: Run[][] = [[]];
  function add(node: Node, className?: string): void {
    if (node.type === 'element')
      for (const child of node.children) add(child, [node.properties.className].flat().join(' '));
    if (node.type !== 'text') return;
    for (const [index, part] of node.value.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ text: part, className });
    }
  }
  if (language && lowlight.registered(language) && !LONG_LINE.test(text))
    for (const node of lowlight.highlight(language, text).children) add(node);
  else add({ type: 'text', value: text });
  return lines;
}

function diffClass(line: string): string | undefined {
  if (line.startsWith('+')) return 'diff-added';
  if (line.startsWith('-')) return 'diff-removed';
  return /^(@@|\*\*\*)/.test(line) ? 'hljs-comment' : undefined;
}
