import { DIAGRAM_TOO_LONG, type Diagram } from '../../terminal/drawing.ts';
import type { Block } from './piece.ts';

const LANGUAGES = new Map<string, Diagram['language']>([
  ['mermaid', 'mermaid'],
  ['dot', 'dot'],
  ['graphviz', 'dot'],
]);

/** The kind of diagram that a fence's first word names, if any. */
export function diagramLanguage(word: string): Diagram['language'] | undefined {
  return LANGUAGES.get(word.toLowerCase());
}

export function diagramBlock(word: string, source: string): Block | undefined {
  const language = diagramLanguage(word);
  return language && { kind: 'diagram', diagram: { language, source } };
}

/** The end of a fence that is shown as code. A diagram comes to this when it is cut short, or is too long to hold. */
export function endOfCode(word: string, wasHeld: boolean): Block {
  const language = diagramLanguage(word);
  if (!language) return { kind: 'code-end' };
  return { kind: 'code-end', undrawn: { language, reason: wasHeld ? 'The fence is not closed.' : DIAGRAM_TOO_LONG } };
}
