import type { Command } from 'commander';

/** Each is a command, the arguments of an example of it, and what the example does. */
export const EXAMPLES: readonly (readonly [command: string, args: string, does: string])[] = [
  ['', '', 'chat in this folder'],
  ['', '"Derive the heat kernel"', 'chat, and send this first'],
  ['demo', '', 'try it with no account'],
  ['resume', '--last', "go on with this folder's latest thread"],
  ['fork', '@parser "Try a table instead"', 'go on in a copy of the thread named parser'],
  ['agents', '', 'see what every task is doing'],
  ['agents', '--host me@build-box', 'the same on another machine'],
  ['review', '@parser', 'read what a task changed, and comment on it'],
  ['render', 'notes.md', 'show a file with its math'],
  ['threads', '--limit 5 --json', 'list the latest threads for a script'],
  ['read', '@parser', "print a thread's latest entries"],
  ['export', '@parser', 'print the whole thread as Markdown'],
  ['search', '"race condition"', 'find the threads that mention this'],
  ['usage', '--by day --since 7d', 'see where the tokens went this week'],
  ['send', '"Run the tests" --thread @parser', 'run a turn with no window'],
  ['send', '"Review this" --stdin < fix.diff', 'append standard input to the message'],
  ['wait', 'run-1a2b3c4d run-5e6f7a8b --any', 'wait until one of two runs has ended'],
  ['steer', '@parser "Leave the lexer alone"', 'add to its running turn'],
  ['interrupt', '@parser', 'stop its running turn'],
  ['rename', '@parser lexer', 'give it another name'],
  ['requests', '', 'see what the tasks are asking'],
  ['answer', 'req-1a2b3c4d accept', 'allow one of them'],
  ['queue', '@parser "Then update the docs"', 'leave a message for an open thread'],
  ['deliver', '@parser --wait-ms 60000', 'run what waits in its queue'],
  ['watch', '--thread @parser', 'exit 10 when the thread has alerts'],
  ['checkpoints', '@parser', 'list its turns, with what each changed'],
  ['diff', '@parser --turn 2', 'print what its second turn changed'],
  ['rewind', '@parser --turn 2', 'preview going back to before that turn; --yes does it'],
  ['send', '"Fix the parser" --attempts 3', 'try it three times, each in a worktree'],
  ['land', '@parser', 'preview its commit on the base branch; --yes makes it'],
  ['worktrees', '--prune', 'remove those that are landed and clean'],
  ['bin put', '@parser', 'move a thread to the recycle bin'],
  ['trajectory', '@parser --html out.html', 'save what the agent did as a page'],
  ['doctor', '', 'check the install'],
  ['server status', '', 'see the server and its running tasks'],
  ['server stop', '--yes', 'stop it even while tasks are running'],
  ['completion', 'bash', 'print the script that completes with Tab'],
];

/** Ends each command's help with the examples of it and of the commands under it. */
export function addExamples(command: Command, path = ''): void {
  const rows = EXAMPLES.filter(([name]) => `${name} `.startsWith(path)).map(
    ([name, args, does]) => [['codexy', name, args].filter(Boolean).join(' '), does] as const,
  );
  const width = Math.max(...rows.map(([line]) => line.length));
  const lines = rows.map(([line, does]) => `  ${line.padEnd(width)}  # ${does}`);
  if (rows.length > 0) command.addHelpText('after', ['\nExamples:', ...lines].join('\n'));
  for (const child of command.commands) addExamples(child, `${path}${child.name()} `);
}
