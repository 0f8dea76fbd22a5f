import { controlsOf } from '../../../bridge/controls/thread-controls.ts';
import type { ChatContext } from '../context.ts';

const INIT_PROMPT = `Write an AGENTS.md for this folder: a short guide for coding agents that are new to the project.
Read the project first. Cover its layout, the commands that build, test and lint it, its code style, and its habits for \
commits and pull requests. State only what you found, and keep it under 400 words.
If there is an AGENTS.md already, do not change it: tell me what you would add or correct.`;

export function init({ conversation, send }: ChatContext, wishes: string): void {
  controlsOf(conversation).checkIdle();
  send(`${INIT_PROMPT}\n${wishes}`.trimEnd());
}

export const compact = ({ conversation }: ChatContext) => controlsOf(conversation).compact();
