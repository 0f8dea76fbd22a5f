// Inline Markdown as React elements. No string is ever parsed as HTML.
import { createElement, Fragment, type ReactNode } from 'react';
import { placeText } from '../../../markdown/parse/file-target.ts';
import { readInline } from '../../../markdown/parse/inline.ts';
import type { MarkupPart } from '../../../markdown/parse/markup.ts';
import type { Inline, Prose, Slot } from '../../../markdown/parse/piece.ts';
import { Picture } from './figures.tsx';
import { Formula } from './formula.tsx';

/** Children are known by position, so they need no keys. */
export function group(tag: string | typeof Fragment, children: readonly ReactNode[], props?: object): ReactNode {
  return createElement(tag, props, ...children);
}

export function proseElements(prose: Prose): ReactNode {
  return group(Fragment, readInline(prose).map(inline));
}

function inline(node: Inline): ReactNode {
  const children = 'children' in node ? node.children.map(inline) : [];
  switch (node.kind) {
    case 'text':
      return node.text;
    case 'code':
      return <code>{node.text}</code>;
    case 'slot':
      return slotElement(node.slot);
    case 'summary':
      return group('span', children, { className: 'summary' });
    case 'awaited':
      return group(Fragment, children);
    case 'url':
      return linkElement(node.href, [node.text], true);
    case 'link':
      return linkElement(node.href, node.written ? children : [node.href], !node.written || node.written === node.href);
    case 'image':
      return (
        <Picture source={node.href} name={node.written || 'Picture'}>
          {pictureLabel(node.href, node.written)}
        </Picture>
      );
    default:
      return group(node.kind, children);
  }
}

function pictureLabel(source: string, label: string): ReactNode {
  if (/^data:/i.test(source)) return `Picture: ${label}`;
  return linkElement(source, [`Picture: ${label || source}`], !label || label === source);
}

/** Only a web address can be opened. Any other target is shown, unless the label `saysTarget`. */
function linkElement(href: string, label: readonly ReactNode[], saysTarget: boolean): ReactNode {
  if (/^https?:\/\//i.test(href)) return group('a', label, { href, title: href, target: '_blank', rel: 'noreferrer' });
  return group('span', [...label, !saysTarget && href && ` (${href})`]);
}

function slotElement({ source, formula, markup, note }: Slot): ReactNode {
  if (markup) return group(Fragment, markup.map(markupElement));
  if (note) return <sup>[{note}]</sup>;
  return formula ? <Formula source={source} formula={formula} /> : source;
}

function markupElement(part: MarkupPart): ReactNode {
  if ('file' in part) return <code>{part.file.path + placeText(part.file)}</code>;
  if (part.url) return linkElement(part.url, [part.text], true);
  if (part.style === 'bold') return <strong>{part.text}</strong>;
  return part.style ? <span className="remark">{part.text}</span> : part.text;
}
