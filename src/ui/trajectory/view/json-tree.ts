/** One member of a JSON value. Keys and numbers are as they were written, since parsing would round a long number. */
export interface JsonNode {
  readonly level: number;
  readonly key?: string;
  /** A scalar's text, or the bracket that opens an object or an array. */
  readonly token: string;
  /** How many members an object or an array has. */
  size?: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]"]+/g;

/** The members in the order of the text, or nothing for a text that is not JSON. */
export function jsonTree(text: string): JsonNode[] | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  const nodes: JsonNode[] = [];
  const open: JsonNode[] = [];
  let key: string | undefined;
  for (const [token] of text.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (token === '}' || token === ']') open.pop();
    else if (parent?.token === '{' && key === undefined) key = token.slice(1, -1);
    else {
      const node = { level: open.length, key: key ?? parent?.size?.toString(), token };
      nodes.push(node);
      if (parent) parent.size = (parent.size ?? 0) + 1;
      if (token === '{' || token === '[') open.push(Object.assign(node, { size: 0 }));
      key = undefined;
    }
  }
  return nodes;
}
