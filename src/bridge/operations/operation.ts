import * as z from 'zod';
import type { Installation } from '../../codex/installation.ts';

/** An operation that the shell, MCP and the library offer. Each front derives its form from this: a command's flags and help, for one. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  /** The words of its shell command. */
  readonly command: string;
  /** Its name as an MCP tool. One that can delete for good has none. */
  readonly tool?: string;
  readonly summary: string;
  readonly effect: 'read' | 'write' | 'destroy';
  readonly input: Input;
  /** The inputs that a shell takes as arguments, in order. The others are flags. */
  readonly positionals?: readonly string[];
  /** The input that a shell reads from stdin, verbatim, when it is not given. */
  readonly stdin?: string;
  readonly output: Output;
  /** It gives its text to a caller's `write`, and then leaves it out of the result. */
  readonly streams?: true;
  run(installation: Installation, input: z.output<Input>, caller: Caller): Promise<z.output<Output>>;
  /** The result for a person to read. It holds outside text, which the front must make safe. */
  text(output: z.output<Output>): string;
  /** For a result that is not a plain success. 1 also marks an MCP result as an error. */
  exitCode?(output: z.output<Output>, input: Readonly<Record<string, unknown>>): number;
  /** The exit code when it throws, where that is not 1. */
  readonly failureExitCode?: number;
}

/** Whoever waits for an operation. */
export interface Caller {
  /** Ends the wait. It never stops a turn that was started. */
  readonly signal?: AbortSignal;
  /** Hears a line of outside text about each step of a long wait. */
  progress?(message: string): void;
  /** It is an MCP client. */
  readonly mcp?: boolean;
  /** It is this thread of Codex. */
  readonly threadId?: string;
  /** Takes a long text piece by piece. The next is made only once it settles. */
  write?(text: string): unknown;
  /** About how much of a long text one result should hold, where a cursor leads to the rest. */
  readonly pageChars?: number;
}

/** Infers an operation's types from its schemas. */
export const operation = <Input extends z.ZodObject, Output extends z.ZodObject>(row: Operation<Input, Output>) => row;

/** A whole number that is brought into its range instead of being refused. */
export const clamped = (min: number, max: number) =>
  z.number().overwrite((value) => Math.min(max, Math.max(min, Math.floor(value))));
