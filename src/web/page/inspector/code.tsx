// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and their runs are known by position
import { common, createLowlight } from 'lowlight';
import { useMemo, useState } from 'react';
import { formatCount } from '../../../trajectory/format.ts';
import { colouredLines, hasEscapes, type Run } from './ansi.ts';

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const CHARACTERS_AT_ONCE = 30_000;
// Some grammars take quadratic time on a long line.
const LONG_LINE = /^.{2000}/m;

export function Code({ text, language }: { text: string; language: string | undefined }) {
  const [limit, setLimit] = useState(CHARACTERS_AT_ONCE);
  const lines = useMemo(() => linesOf(text.slice(0, limit), language), [text, limit, language]);
  return (
    <>
      <pre className="code">
        {lines.map((runs, index) => (
          // A diff's own lines are not the file's, whose numbers stand in its hunks' headings.
          <div key={index} data-line={language === 'diff' ? undefined : index + 1}>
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
      {text.length > limit && (
        <button type="button" className="code-more" onClick={() => setLimit(limit * 4)}>
          Show more ({formatCount(text.length - limit)} characters left)
        </button>
      )}
    </>
  );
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
