import { setImmediate } from 'node:timers/promises';
import { Argument, Command, CommanderError, Help, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { CodexyError } from '../base/errors.ts';
import type { EarlyComposer } from '../terminal/early-composer.ts';
import { chatOptions } from './chat-flags.ts';
import { reportFailure } from './report.ts';

function columns(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 10 || Number(text) > 1000) {
    throw new InvalidArgumentError('It must be a whole number from 10 to 1000.');
  }
  return Number(text);
}

const CHAT_COMMANDS = ['resume', 'fork', 'agents'];
const ONLY_HERE = ['demo', 'render', 'serve', 'completion', 'login', 'logout'];
/** The first words of the bridge's commands, known here so that a prompt need not wait for their schemas. */
export const OPERATION_WORDS =
  'answer archive bin cancel checkpoints deliver diff export goals interrupt land liveness queue queued read rename requests rewind run search send steer threads unarchive unqueue usage wait watch worktrees'.split(
    ' ',
  );

/** The first argument that is neither an option nor its value: a command, or a prompt. */
function firstWord(args: string[], options: readonly Option[]): string | undefined {
  const takesValue = (arg?: string) =>
    options.some(({ short, long, required }) => required && arg && (arg === short || arg === long));
  return args.find((arg, index) => !arg.startsWith('-') && !takesValue(args[index - 1]));
}

/** The program takes -m and -C wherever they stand, but they mean something only to a chat or beside their long form. */
function appliesTo(command: Command, option: Option): boolean {
  if (option.long === '--host') return !ONLY_HERE.includes(command.name());
  const longForm = { '-m': '--model', '-C': '--cwd' }[option.short ?? ''];
  const isChat = !command.parent || CHAT_COMMANDS.includes(command.name());
  return !longForm || isChat || command.options.some(({ long }) => long === longForm);
}

function refuseIdleOptions(program: Command, command: Command): void {
  const idle = program.options.find(
    (option) => program.getOptionValue(option.attributeName()) !== undefined && !appliesTo(command, option),
  );
  const name = command.parent === program ? command.name() : `${command.parent?.name()} ${command.name()}`;
  if (idle) command.error(`option '${idle.flags}' does not apply to ${name}`);
}

/** Declares every command. Each action imports its code only when it runs. */
function buildProgram(early?: EarlyComposer): Command {
  const program = new Command('codexy')
    .description("A terminal client for OpenAI's Codex, with typeset math.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({
      showGlobalOptions: true,
      visibleGlobalOptions(this: Help, command) {
        return Help.prototype.visibleGlobalOptions.call(this, command).filter((option) => appliesTo(command, option));
      },
    })
    .hook('preAction', refuseIdleOptions)
    .option('--codex-home <folder>', 'the Codex home (default: the setting, CODEX_HOME, then ~/.codex)')
    .option('--host <name>', 'work on that machine: a host in the settings, or an ssh destination');

  program
    .argument('[prompt]', 'open the chat and send this')
    .option('-m, --model <name>', 'the model to use')
    .option('-C, --cd <folder>', 'the folder to work in')
    .action(async (prompt) => {
      // The early composer echoes keys here.
      await setImmediate();
      await (await import('./pages.ts')).openPage('new', { ...program.opts(), early }, prompt);
    });

  for (const [verb, description] of [
    ['resume', 'open the chat on an existing thread'],
    ['fork', 'open the chat on a copy of a thread'],
  ] as const) {
    program
      .command(verb)
      .description(description)
      .argument('[thread]', 'an id, a name or a unique id prefix (default: a picker)')
      .argument('[prompt]')
      .option('--last', "take this folder's latest thread")
      .option('--all', 'look in every folder')
      .action(async (thread, prompt, options) =>
        (await import('./pages.ts')).openStored(verb, [thread, prompt], { ...program.opts(), ...options }),
      );
  }

  program
    .command('agents')
    .description('open the task manager, with its recycle bin')
    .action(async () => (await import('./pages.ts')).openPage('agents', program.opts()));

  program
    .command('review')
    .description('read what a task changed, comment on it, or discard parts of it')
    .argument('[thread]', 'an id, a name or a unique id prefix (default: a picker)')
    .action(async (thread) => (await import('./pages.ts')).openReview(thread, program.opts()));

  program
    .command('trajectory')
    .description('inspect what an agent did: its records, times and tokens')
    .argument('[thread]', 'an id, a name, a unique id prefix or a rollout file (default: a picker)')
    .addOption(new Option('--web', 'serve the live page on loopback, until Ctrl+C').conflicts('json'))
    .option('--html <out>', 'write one self-contained page, which holds the whole conversation')
    .option('--trace <out>', "write Chrome's trace format, for Perfetto")
    .option('--json', 'print the whole thread as JSON')
    .action(async (thread, options) =>
      (await import('./trajectory.ts')).trajectory(thread, { ...program.opts(), ...options }),
    );

  program
    .command('demo')
    .description('try the real engine and pages on a scripted model, with no account')
    .action(async () => (await import('./pages.ts')).demo());

  for (const [name, description] of [
    ['login', 'sign in to Codex; takes the options of `codex login`'],
    ['logout', 'sign out of Codex'],
  ] as const) {
    program
      .command(name)
      .description(description)
      .argument('[options...]')
      .option('--yes', 'go on although tasks are running, which may fail them')
      .allowUnknownOption()
      .action(async (args, options) =>
        (await import('./account.ts')).account(name, args, { ...program.opts(), ...options }),
      );
  }

  program
    .command('render')
    .description('show Markdown with typeset math, from a file or stdin')
    .argument('[file]')
    .option('--width <columns>', "the page's width (default: the terminal's, or 80)", columns)
    .option('--json', 'report how each formula was typeset')
    .action(async (file, options) => (await import('./render.ts')).render(file, options));

  program
    .command('mcp-server')
    .description('serve the bridge as MCP tools on stdio')
    .action(async () => (await import('./mcp-server.ts')).serveMcp(program.opts()));

  program
    .command('serve')
    .description('offer this machine to a codexy elsewhere, which starts this itself for --host')
    .requiredOption('--stdio', 'speak on the standard streams; no port is opened')
    .action(async () => (await import('./serve.ts')).serveStdio(program.opts().codexHome));

  addSetupCommands(program);
  return program;
}

function addSetupCommands(program: Command): void {
  const json = ['--json', 'print one JSON object'] as const;
  program
    .command('doctor')
    .description('check the engine, the home, sign-in, TeX and the terminal')
    .option(...json)
    .action(async (options) => (await import('./doctor.ts')).doctor({ ...program.opts(), ...options }));

  const server = program.command('server').description("the Codex home's shared server: status, stop");
  server
    .command('status')
    .description("show the server's version and its running tasks")
    .option(...json)
    .action(async (options) => (await import('./server.ts')).showServer({ ...program.opts(), ...options }));
  server
    .command('stop')
    .description('stop the server; asks first when tasks are running')
    .option('--yes', 'interrupt running tasks without asking')
    .option('--force', 'also end a server that does not answer; implies --yes')
    .option(...json)
    .action(async (options) => (await import('./server.ts')).endServer({ ...program.opts(), ...options }));

  program
    .command('completion')
    .description('print the script that completes commands and options in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(async (shell) => {
      await (await import('./operation-commands.ts')).addOperationCommands(program);
      const extra = (command: Command) =>
        command === program || CHAT_COMMANDS.includes(command.name()) ? chatOptions() : [];
      process.stdout.write((await import('./completion.ts')).completionScript(shell, program, extra));
    });
}

export async function runProgram(args: string[], early?: EarlyComposer): Promise<void> {
  // As a prompt, this word would cost a turn.
  if (args[0] === 'help' && !args.includes('--')) return runProgram([...args.slice(1), '--help']);
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' && process.exit(0));
  try {
    const program = buildProgram(early);
    const chatFlags = chatOptions();
    const word = firstWord(args, [...program.options, ...chatFlags]) ?? '';
    const isOperation = OPERATION_WORDS.includes(word);
    const isOurs = program.commands.some((command) => command.name() === word);
    // The program takes its options wherever they stand, so the chat's would swallow such as `watch --config`.
    if (isOurs ? CHAT_COMMANDS.includes(word) : !isOperation) for (const flag of chatFlags) program.addOption(flag);
    const wantsHelp = args.includes('--help') || args.includes('-h');
    if (isOperation || (wantsHelp && !isOurs))
      await (await import('./operation-commands.ts')).addOperationCommands(program);
    if (wantsHelp) (await import('./examples.ts')).addExamples(program);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    early?.abandon();
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
    reportFailure(error instanceof CommanderError ? usageError(error) : error, options.includes('--json'));
  }
}

function usageError({ code, message }: CommanderError): CodexyError {
  const problem = (code === 'commander.help' ? 'A command is missing' : message)
    .replace(/^error: /, '')
    .replace(/(?<![.)])$/, '.');
  const dash = code === 'commander.unknownOption' ? ' Text that starts with a dash goes after `--`.' : '';
  return new CodexyError('usage', problem, `Run \`codexy --help\` for the commands and their options.${dash}`);
}
