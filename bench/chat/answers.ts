// Answers of any size, in the shapes that a streaming layout finds hardest.
export const LAST_WORD = 'FINIS';

const SENTENCE = 'A **reader** takes each `Record` from the log, checks its *sum* and hands it to the next stage. ';
const codeLine = (n) => `const total${n} = rows.filter((row) => row.size > ${n}).length;\n`;
const tableRow = (n) => `| ${n} | stage ${n % 7} | **done** |\n`;
const TABLE_HEAD = '| Record | Stage | State |\n|---|---|---|\n';

const chapter = (n) => `## Part ${n}

${SENTENCE.repeat(3)}

- One remark on part ${n}
- Another, with \`code\`
  - and a detail

\`\`\`ts
${codeLine(n)}${codeLine(n + 1)}\`\`\`

${TABLE_HEAD}${tableRow(n)}${tableRow(n + 1)}
`;

export const SHAPES = {
  'mixed Markdown': { part: chapter },
  'one code block': { head: '```ts\n', part: codeLine, tail: '```\n' },
  'one table': { head: TABLE_HEAD, part: tableRow },
  'one paragraph': { part: () => SENTENCE },
};

export function answerOf({ head = '', part, tail = '' }, bytes) {
  let text = head;
  for (let n = 1; text.length < bytes; n++) text += part(n);
  return `${text}${tail}\n\n${LAST_WORD}\n`;
}
