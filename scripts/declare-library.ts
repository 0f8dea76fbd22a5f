// Writes the library's types from the operations' schemas. They import nothing, since a consumer has no zod.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import * as z from 'zod';
import { createAuxiliaryTypeStore, printNode, zodToTs } from 'zod-to-ts';
import { publicOperations } from '../src/bridge/dispatch.ts';
import type { Operation } from '../src/bridge/operations/operation.ts';

/** These merge with the real ones, and stand in for them where a consumer has neither Node's types nor the DOM's. */
const GLOBALS = 'declare global {\n    interface AbortSignal {}\n    interface ErrorOptions { cause?: unknown }\n}\n';

const declarationsOf = (path: string) => ts.transpileDeclaration(readFileSync(path, 'utf8'), {}).outputText;
const typeOf = (schema: z.ZodType, io: 'input' | 'output') =>
  printNode(zodToTs(schema, { io, auxiliaryTypeStore: createAuxiliaryTypeStore() }).node);

/** `run` gives one run, as `cancel` does, or a list. Its own schema is loose, since MCP needs one object for both. */
const RUN_OVERLOADS = `/** show one headless run */
export declare function run(input: RunInput & { runId: string }, options?: Options): Promise<CancelResult>;
/** list headless runs */
export declare function run(input?: RunInput & { runId?: undefined }, options?: Options): Promise<Required<Pick<RunResult, 'runs'>>>;
`;

function declareOperation([name, { summary, input, output }]: [string, Operation]): string {
  const type = name.replace(/^./, (letter) => letter.toUpperCase());
  const optional = input.safeParse({}).success ? '?' : '';
  // A strict object would get an index signature of `never`, which no input fits.
  return `export type ${type}Input = ${typeOf(z.object(input.shape), 'input')};
export type ${type}Result = ${typeOf(output, 'output')};
${name === 'run' ? RUN_OVERLOADS : ''}/** ${summary} */
export declare function ${name}(input${optional}: ${type}Input, options?: Options): Promise<${type}Result>;
`;
}

const parts = [
  GLOBALS,
  /^.*?^}\n/ms.exec(declarationsOf('src/base/errors.ts'))?.[0],
  declarationsOf('src/cli/library-options.ts'),
  ...Object.entries(await publicOperations()).map(declareOperation),
];
mkdirSync('dist', { recursive: true });
writeFileSync('dist/library.d.ts', parts.join('\n'));
