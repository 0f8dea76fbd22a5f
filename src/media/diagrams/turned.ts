import type { Diagram } from '../../terminal/drawing.ts';

const FLOWCHART = /^([ \t]*(?:graph|flowchart))(?:[ \t]+(LR|RL|TD|TB|BT))?(?=[\s;])/m;
const STATES = /^([ \t]*direction[ \t]+)(?:LR|RL)\b/m;

/** The same graph, running down if it ran across and across if it ran down. Other kinds of diagram have no such form. */
export function turned({ language, source }: Diagram): Diagram | undefined {
  const changed = language === 'dot' ? turnDot(source) : turnMermaid(source);
  return changed === source ? undefined : { language, source: changed };
}

function turnMermaid(source: string): string {
  if (!FLOWCHART.test(source)) return source.replace(STATES, '$1TB');
  return source.replace(FLOWCHART, (_, word, direction = '') => `${word} ${/LR|RL/.test(direction) ? 'TB' : 'LR'}`);
}

/** The last setting wins. */
function turnDot(source: string): string {
  const direction = /rankdir\s*=\s*"?(?:LR|RL)/.test(source) ? 'TB' : 'LR';
  return source.replace(/\}(?=\s*$)/, `\nrankdir=${direction}}`);
}
