import type { SlashCommand } from './command.ts';
import { showSource } from './source.ts';

/** Every slash command. Dispatch, help and the manual read this table. */
export const COMMANDS: readonly SlashCommand[] = [
  {
    name: 'model',
    help: 'Choose the model and its effort, or give them',
    run: async (chat, choice) => (await import('./model.ts')).changeModel(chat, choice),
  },
  {
    name: 'permissions',
    help: 'Choose what Codex may do without asking',
    run: async (chat, preset) => (await import('./permissions.ts')).changePermissions(chat, preset),
  },
  {
    name: 'plan',
    help: 'Turn plan mode on or off; with a task, plan it',
    takesImages: true,
    run: async (chat, task) => (await import('./plan.ts')).plan(chat, task),
  },
  {
    name: 'status',
    help: 'Show tokens, context, limits, account and permissions',
    run: async (chat) => (await import('./status.ts')).showStatus(chat),
  },
  {
    name: 'diff',
    help: 'Show the uncommitted changes, untracked files too',
    run: async (chat) => (await import('./diff.ts')).showDiff(chat),
  },
  {
    name: 'review',
    help: 'Review changes, a branch, a commit, or what you describe',
    run: async (chat, instructions) => (await import('./review.ts')).review(chat, instructions),
  },
  {
    name: 'compact',
    help: 'Summarise the thread, to free its context',
    run: async (chat) => (await import('./upkeep.ts')).compact(chat),
  },
  {
    name: 'goal',
    help: 'Show or set a goal; also pause, resume and clear',
    run: async (chat, argument) => (await import('./goal.ts')).goal(chat, argument),
  },
  {
    name: 'copy',
    help: 'Copy the last answer, or a code block or formula of it',
    run: async (chat, number) => (await import('./copy.ts')).copyAnswer(chat, number),
  },
  {
    name: 'export',
    help: 'Save or copy the thread as Markdown; takes a path',
    run: async (chat, path) => (await import('./export.ts')).exportThread(chat, path),
  },
  { name: 'new', help: 'Start a new thread', run: (chat) => chat.leave('new') },
  {
    name: 'clear',
    help: 'Clear the screen and the scrollback, and start a new thread',
    run: (chat) => chat.leave('clear'),
  },
  {
    name: 'resume',
    help: 'Open another thread, by name or from a list',
    run: (chat, thread) => chat.holdKeys(async () => (await import('../threads/commands.ts')).resume(chat, thread)),
  },
  {
    name: 'fork',
    help: 'Go on in a copy of this thread',
    run: (chat) => chat.holdKeys(async () => (await import('../threads/commands.ts')).fork(chat)),
  },
  {
    name: 'rename',
    help: 'Name this thread',
    run: async (chat, name) => (await import('../threads/commands.ts')).rename(chat, name),
  },
  {
    name: 'init',
    help: 'Have Codex write an AGENTS.md',
    run: async (chat, wishes) => (await import('./upkeep.ts')).init(chat, wishes),
  },
  {
    name: 'mcp',
    help: 'List the MCP servers and their tools',
    run: async (chat) => (await import('./extensions.ts')).showMcpServers(chat),
  },
  {
    name: 'skills',
    help: 'Choose a skill for your message',
    run: async (chat) => (await import('./extensions.ts')).pickSkill(chat),
  },
  {
    name: 'ps',
    help: 'List the background commands',
    run: async (chat) => (await import('./background.ts')).showBackground(chat),
  },
  {
    name: 'stop',
    help: 'End the background commands; with an id, that one',
    run: async (chat, id) => (await import('./background.ts')).stopBackground(chat, id),
  },
  { name: 'agents', help: 'Open the agents page', run: (chat) => chat.showAgents() },
  {
    name: 'trajectory',
    help: 'Open the trajectory; with a number, at that tool call',
    run: (chat, call) => chat.showTrajectory(call || undefined),
  },
  { name: 'history', help: 'Print the whole thread, from its first turn', run: (chat) => chat.showWholeHistory() },
  {
    name: 'source',
    help: 'Print the last answer as the model wrote it, with its TeX',
    run: showSource,
  },
  {
    name: 'help',
    help: 'List the keys and commands',
    run: async (chat) => (await import('./help.ts')).showHelp(chat, COMMANDS),
  },
  { name: 'exit', help: 'Quit, and leave the task running', run: (chat) => chat.leave('quit') },
];
