import { createContext, useEffect } from 'react';
import { patternOf } from '../../trajectory/search.ts';

const SEARCHED = '.ledger-row > *, .finding-row > *, .part > :not(header), .inspector-facts dd';
const MOST_MATCHES = 2000;

export const QueryContext = createContext('');

/** Highlights the query wherever a record's text is drawn. Ranges leave the elements alone, and can cross them. */
export function useHighlight(query: string): void {
  useEffect(() => {
    if (!query || !CSS.highlights) return undefined;
    const pattern = new RegExp(patternOf(query), 'gi');
    let revealedIn: Element | undefined;
    const mark = () => {
      const ranges = [...document.querySelectorAll(SEARCHED)].flatMap((element) => rangesIn(element, pattern));
      CSS.highlights.set('match', new Highlight(...ranges.slice(0, MOST_MATCHES)));
      // Once for each record, so that it never takes the scrolling from the reader.
      const body = document.querySelector('.inspector-body');
      const first = body && body !== revealedIn && ranges.find(({ startContainer }) => body.contains(startContainer));
      if (!first) return;
      revealedIn = body;
      reveal(first, body);
    };
    const changes = new MutationObserver(mark);
    changes.observe(document.body, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      changes.disconnect();
      CSS.highlights.delete('match');
    };
  }, [query]);
}

function reveal({ startContainer, startOffset }: StaticRange, body: Element): void {
  const range = new Range();
  range.setStart(startContainer, startOffset);
  const [match, view] = [range.getBoundingClientRect(), body.getBoundingClientRect()];
  if (match.bottom > view.bottom) body.scrollBy(0, match.top - view.top - view.height / 2);
}

function rangesIn(element: Element, pattern: RegExp): StaticRange[] {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let [node, start] = [texts.nextNode(), 0];
  function reach(offset: number): [Node, number] {
    while (node && offset > start + (node as Text).length)
      [start, node] = [start + (node as Text).length, texts.nextNode()];
    return [node ?? element, offset - start];
  }
  return [...(element.textContent ?? '').matchAll(pattern)].slice(0, MOST_MATCHES).map(({ index, 0: text }) => {
    const [startContainer, startOffset] = reach(index);
    const [endContainer, endOffset] = reach(index + text.length);
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  });
}
