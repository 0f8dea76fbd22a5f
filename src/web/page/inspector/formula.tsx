import { useLayoutEffect, useRef } from 'react';
import temml from 'temml';
import type { MathSpan } from '../../../markdown/parse/math-spans.ts';

export function Formula({ source, formula }: Pick<MathSpan, 'source' | 'formula'>) {
  const holder = useRef<HTMLSpanElement>(null);
  const { tex, display } = formula ?? {};
  useLayoutEffect(() => {
    if (!holder.current) return;
    holder.current.textContent = source;
    try {
      if (tex) temml.render(tex, holder.current, { displayMode: display, throwOnError: true, maxSize: [20, 200] });
    } catch {
      holder.current.textContent = source;
    }
  }, [source, tex, display]);
  return <span ref={holder} className={display ? 'formula-display' : undefined} title={source} />;
}
