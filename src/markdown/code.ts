import { common, createLowlight } from 'lowlight';
import { paint, type Style } from '../terminal/style.ts';
import { expandTabs } from '../terminal/width.ts';

type Lowlight = ReturnType<typeof createLowlight>;
type Node = ReturnType<Lowlight['highlight']>['children'][number];

// Yellow, white and black are left out: each is unreadable on one of the usual backgrounds.
const STYLES: [Style, string][] = [
  [paint.magenta, 'keyword doctag selector-tag template-tag name meta'],
  [paint.green, 'string regexp addition code'],
  [paint.cyan, 'number literal type built_in symbol bullet link variable template-variable'],
  [paint.blue, 'title attr attribute selector-class selector-id selector-attr selector-pseudo'],
  [paint.red, 'deletion'],
  [paint.dim, 'comment quote'],
  [paint.bold, 'section strong'],
  [paint.italic, 'emphasis'],
  [(text) => text, 'subst'],
];
const STYLE_OF = new Map(
  STYLES.flatMap(([style, scopes]) => scopes.split(' ').map((scope) => [`hljs-${scope}`, style])),
);
const ALIASES = { json: ['jsonl', 'json5'], xml: ['vue', 'svelte', 'htm'], python: ['pyi', 'python3'], ini: ['cfg'] };
// Some grammars take quadratic time on a long line.
const LONGEST_LINE = 1000;

let lowlight: Lowlight | undefined;

/** One styled string for each line of safe text. `language` is a name or a file extension. */
export function highlight(code: string, language: string | undefined): string[] {
  const lines = code.split('\n').map(expandTabs);
  const name = language?.toLowerCase().replace(/^\./, '');
  if (!name || lines.some((line) => line.length > LONGEST_LINE)) return lines;
  if (!lowlight) {
    lowlight = createLowlight(common);
    lowlight.registerAlias(ALIASES);
  }
  if (!lowlight.registered(name)) return lines;
  return paintNodes(lowlight.highlight(name, lines.join('\n')).children).split('\n');
}

/** Only the innermost style is painted. Chalk closes it before each line feed. */
function paintNodes(nodes: readonly Node[], style?: Style): string {
  let painted = '';
  for (const node of nodes) {
    if (node.type === 'text') painted += style ? style(node.value) : node.value;
    else if (node.type === 'element') {
      const [scope] = [node.properties.className].flat();
      painted += paintNodes(node.children, STYLE_OF.get(String(scope)) ?? style);
    }
  }
  return painted;
}
