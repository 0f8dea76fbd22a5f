// Markdown as React elements. No string is ever parsed as HTML, so tags stay text, and a picture is only a link.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, type ReactNode } from 'react';
import { type MathSpan, scanMath } from '../../../markdown/parse/math-spans.ts';
import { SLOT } from '../../../markdown/parse/piece.ts';
import { portableMarkdown } from '../../../markdown/portable.ts';
import { Code } from './code.tsx';
import { Formula } from './formula.tsx';

const NUMBERED_SLOT = new RegExp(`${SLOT}(\\d+)${SLOT}`, 'gu');
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&nbsp;': '\u00a0' };

export function Markdown({ text }: { text: string }) {
  const source = portableMarkdown(text.replaceAll(SLOT, '\ufffd').replaceAll('\r\n', '\n'));
  try {
    const { spans } = scanMath(source);
    return <div className="markdown">{elementsOf(Lexer.lex(mask(source, spans)), spans)}</div>;
  } catch {
    // Nesting that is deep enough overflows the lexer's stack.
    return <Code text={text} language={undefined} />;
  }
}

/** Hides math from Markdown, which would read its backslashes, stars and bars. */
function mask(text: string, spans: readonly MathSpan[]): string {
  let masked = '';
  let from = 0;
  for (const [index, { start, source }] of spans.entries()) {
    masked += text.slice(from, start) + SLOT + index + SLOT;
    from = start + source.length;
  }
  return masked + text.slice(from);
}

function elementsOf(document: readonly Token[], spans: readonly MathSpan[]): ReactNode {
  const unmask = (text: string) => text.replace(NUMBERED_SLOT, (_, index) => spans[index]?.source ?? '');
  const group = (tag: string | typeof Fragment, children: ReactNode[], props?: object) =>
    createElement(tag, props, ...children);
  const all = (tokens: readonly Token[] = []) => tokens.map((token) => one(token as MarkedToken));
  const withMath = (text: string) =>
    group(
      Fragment,
      text.split(NUMBERED_SLOT).map((part, index) => (index % 2 ? createElement(Formula, spans[Number(part)]) : part)),
    );
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    group(
      'tr',
      cells.map(({ tokens, align }) => group(tag, all(tokens), { style: { textAlign: align ?? 'left' } })),
    );

  function one(token: MarkedToken): ReactNode {
    switch (token.type) {
      case 'space':
      case 'def':
        return null;
      case 'hr':
      case 'br':
        return createElement(token.type);
      case 'strong':
      case 'em':
      case 'del':
      case 'blockquote':
        return group(token.type, all(token.tokens));
      case 'paragraph':
        return group('p', all(token.tokens));
      case 'heading':
        return group(`h${Math.min(6, token.depth + 3)}`, all(token.tokens));
      case 'list':
        return group(token.ordered ? 'ol' : 'ul', all(token.items), { start: token.ordered ? token.start : undefined });
      case 'list_item':
        return group('li', all(token.tokens));
      case 'checkbox':
        return token.checked ? '☑ ' : '☐ ';
      case 'table':
        return group('table', [
          group('tbody', [row('th', token.header), ...token.rows.map((cells) => row('td', cells))]),
        ]);
      case 'code':
        return <Code text={unmask(token.text)} language={token.lang?.split(/\s/)[0]} />;
      case 'codespan':
        return <code>{unmask(token.text)}</code>;
      case 'link':
      case 'image': {
        const href = unmask(token.href);
        const label = token.type === 'image' ? [`Picture: ${unmask(token.text) || href}`] : all(token.tokens);
        if (/^https?:\/\//i.test(href))
          return group('a', label, { href, title: href, target: '_blank', rel: 'noreferrer' });
        return group('span', [...label, token.text !== href && ` (${href})`]);
      }
      case 'escape':
        return token.text;
      case 'text':
        if (token.tokens) return group(Fragment, all(token.tokens));
        return withMath(token.text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity));
      case 'html':
        return group(token.block ? 'p' : Fragment, [withMath(token.raw.trimEnd())]);
    }
  }
  return group(Fragment, all(document));
}
