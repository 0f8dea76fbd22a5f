// The pieces of the terminal's parser as React elements.
import { type ReactNode, useContext, useMemo } from 'react';
import { piecesOf } from '../../../markdown/parse/document.ts';
import type { Block, Container, Piece, Prose, Table } from '../../../markdown/parse/piece.ts';
import { Code } from './code.tsx';
import { Diagram } from './figures.tsx';
import { MacrosContext } from './formula.tsx';
import { group, proseElements } from './prose.tsx';
import './markdown.css';

export function Markdown({ text }: { text: string }) {
  const macros = useContext(MacrosContext);
  return useMemo(() => group('div', elementsOf(piecesOf(text, macros), 0), { className: 'markdown' }), [text, macros]);
}

type Run = [Piece, ...Piece[]];

/** Splits pieces wherever one does not belong with the run so far. */
function runsOf(pieces: readonly Piece[], belongs: (piece: Piece, run: Run) => boolean): Run[] {
  const runs: Run[] = [];
  for (const piece of pieces) {
    const run = runs.at(-1);
    if (run && belongs(piece, run)) run.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

/** What neighbouring containers have in common when they make one element. */
function familyOf(container: Container | undefined): Container | 'footnotes' | 'ol' | 'ul' | undefined {
  if (container?.kind !== 'item') return container;
  return container.note ? 'footnotes' : container.ordinal ? 'ol' : 'ul';
}

/** The pieces share their first `depth` containers. */
function elementsOf(pieces: readonly Piece[], depth: number): ReactNode[] {
  const family = (piece: Piece) => familyOf(piece.containers[depth]);
  return runsOf(pieces, (piece, [first]) => family(piece) === family(first)).flatMap((run) => {
    const kind = family(run[0]);
    if (!kind) return runsOf(run, continuesBlock).map(blockElement);
    if (typeof kind !== 'string')
      return [
        group('blockquote', elementsOf(run, depth + 1), { 'data-alert': 'alert' in kind ? kind.alert : undefined }),
      ];
    const items = runsOf(run, (piece, [first]) => piece.containers[depth] === first.containers[depth]).map((item) =>
      itemElement(item, depth),
    );
    return [kind === 'footnotes' ? group('ol', items, { className: kind }) : group(kind, items)];
  });
}

function itemElement(pieces: Run, depth: number): ReactNode {
  const item = pieces[0].containers[depth];
  if (item?.kind !== 'item') return null;
  const value = item.note?.number ?? item.ordinal?.shown;
  const box =
    item.checked === undefined ? undefined : `"${item.ordinal ? `${value}. ` : ''}${item.checked ? '☑' : '☐'} "`;
  return group('li', elementsOf(pieces, depth + 1), { value, style: { listStyleType: box } });
}

function continuesBlock({ block, gap }: Piece, run: Run): boolean {
  const first = run[0].block.kind;
  if (first === 'code-start') return run.at(-1)?.block.kind !== 'code-end';
  if (first === 'table-head') return block.kind === 'table-row';
  return block.kind === first && (first === 'code' || (first === 'prose' && !gap));
}

function blockElement(run: Run): ReactNode {
  const { block } = run[0];
  switch (block.kind) {
    case 'prose':
      return group(
        'p',
        run.flatMap(({ block }, index) => [
          index > 0 && lineEnd(run[index - 1]?.block),
          block.kind === 'prose' && proseElements(block.prose),
        ]),
      );
    case 'heading':
      return group(`h${Math.min(6, block.level + 3)}`, [proseElements(block.prose)]);
    case 'code-start':
    case 'code':
      return <Code text={codeOf(run)} language={block.language || undefined} />;
    case 'diagram':
      return (
        <Diagram source={block.diagram.source}>
          <Code text={block.diagram.source} language={undefined} />
        </Diagram>
      );
    case 'table-head': {
      const rows = run.map(({ block: row }) =>
        row.kind === 'table-row'
          ? tableRow('td', row.cells, block.table)
          : tableRow('th', block.table.head, block.table),
      );
      return group('table', [group('tbody', rows)]);
    }
    case 'alert-title':
      return <p className="alert-title">{block.alert}</p>;
    case 'rule':
      return <hr />;
    case 'code-end':
    case 'table-row':
    case 'definition':
    case 'empty-item':
      return null;
  }
}

const lineEnd = (block?: Block) => (block && 'continues' in block && block.continues ? '' : '\n');

function codeOf(run: Run): string {
  const parts = run.map(({ block, gap }, index) =>
    block.kind === 'code' ? (gap && index > 0 ? '\n' : '') + block.text + lineEnd(block) : '',
  );
  return parts.join('').replace(/\n$/, '');
}

function tableRow(tag: 'th' | 'td', cells: readonly Prose[], { alignments }: Table): ReactNode {
  const textAlign = (column: number) => (alignments[column] === 'centre' ? 'center' : alignments[column]);
  return group(
    'tr',
    cells.map((cell, column) => group(tag, [proseElements(cell)], { style: { textAlign: textAlign(column) } })),
  );
}
