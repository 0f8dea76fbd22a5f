import { count } from '../../../base/text.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';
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
  if (name) composer.insert(`$${name} `);
}
