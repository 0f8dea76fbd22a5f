import { type ReactNode, useMemo, useState } from 'react';
import type { Part } from '../../../trajectory/parts.ts';
import { Code } from './code.tsx';
import { JsonTree, parseTree } from './json-tree.tsx';
import { Markdown } from './markdown.tsx';

/** Longer prose is shown as its source, a part at a time, since all of it would have to be parsed and drawn. */
const LONGEST_MARKDOWN = 100_000;
const COPIED_MS = 1500;

export function PartView({ part: { title, form, text, language }, children }: { part: Part; children?: ReactNode }) {
  const [showsSource, setShowsSource] = useState(false);
  const rich = useMemo(() => {
    if (form === 'markdown') return text.length <= LONGEST_MARKDOWN && <Markdown text={text} />;
    const tree = form === 'json' && parseTree(text);
    return (
      tree && (
        <div className="json-tree">
          <JsonTree value={tree} depth={0} />
        </div>
      )
    );
  }, [form, text]);
  return (
    <section className="part" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {rich && (
          <button type="button" aria-pressed={showsSource} onClick={() => setShowsSource(!showsSource)}>
            Source
          </button>
        )}
        {children}
        <CopyButton text={text} />
      </header>
      {rich && !showsSource ? rich : <Code text={text} language={form === 'code' ? language : form} />}
    </section>
  );
}

function CopyButton({ text }: { text: string }) {
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      setOutcome('The browser refused');
    }
    setTimeout(() => setOutcome(undefined), COPIED_MS);
  }
  return (
    <button type="button" onClick={copy}>
      {outcome ?? 'Copy'}
    </button>
  );
}
