import { CodexyError } from '../../../base/errors.ts';
import { count } from '../../../base/text.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { withoutMarks } from '../../field/attachments.ts';
import { hang } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';
import { outputRows } from '../transcript/output-rows.ts';
import { type Field, reportRows } from './report-rows.ts';

export async function showMcpServers({ feed, print, say }: Needs<'feed' | 'print' | 'say'>): Promise<void> {
  const servers = await feed.call('mcpServers');
  if (servers.length === 0) return say('info', 'No MCP server is configured. `codex mcp add` adds one.');
  const fields = servers.map(({ name, state, tools, problem }): Field => {
    const offer = tools.length > 0 ? `${count(tools.length, 'tool')}: ${tools.join(', ')}` : 'no tools';
    return [name, [state, problem ?? offer].filter(Boolean).join(' · ')];
  });
  print(({ width }) => reportRows('MCP servers', fields, width));
}

/** The engine gives the model a skill that a message names as `$name`. */
export async function pickSkill({
  feed,
  composer,
  panels,
  say,
}: Needs<'feed' | 'composer' | 'panels' | 'say'>): Promise<void> {
  const { skills, problems } = await feed.call('skills', { forceReload: true });
  for (const problem of problems) say('warning', problem);
  if (skills.length === 0) return say('info', 'There is no skill. Each is a folder with a SKILL.md in .agents/skills.');
  const choices = skills.map(({ name, description }) => ({ label: name, description, value: name }));
  const name = await choose(panels, { title: 'Choose a skill to name in your message', choices });
  if (name) composer.insert(withoutMarks(`$${name} `));
}

const NONE = 'No command is running in the background.';

export async function showBackground({ feed, print, say }: Needs<'feed' | 'print' | 'say'>): Promise<void> {
  const commands = await feed.call('backgroundCommands');
  if (commands.length === 0) return say('info', NONE);
  const items = feed.get().thread.turns.flatMap(({ items }) => items);
  print(({ width }) => [
    ...reportRows('Background commands · /stop ends them all, /stop ID one', [], width),
    ...commands.flatMap(({ itemId, processId, command }) => {
      const item = items.findLast(({ id }) => id === itemId);
      const output = outputRows(item?.kind === 'command' ? item.output : '', width - 6, { head: 0, tail: 3 });
      const title = truncate(`  ${paint.cyan(safeLine(processId))}  ${safeLine(command)}`, width);
      return [title, ...hang(paint.dim('    └ '), output, '      ')];
    }),
  ]);
}

export async function stopBackground({ feed, say }: Needs<'feed' | 'say'>, id: string): Promise<void> {
  const commands = (await feed.call('backgroundCommands')).filter(({ processId }) => !id || processId === id);
  if (id && commands.length === 0)
    throw new CodexyError('no_command', `No background command has the id ${id}.`, '/ps lists them.');
  for (const { processId } of commands) await feed.call('stopCommand', { processId });
  say('info', commands.length === 0 ? NONE : `Stopped ${count(commands.length, 'background command')}.`);
}
