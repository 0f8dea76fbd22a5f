import { CodexyError } from '../../base/errors.ts';
import * as reports from '../../codex/rpc/thread-reports.ts';
import * as work from '../../codex/rpc/thread-work.ts';
import * as workspace from '../../codex/rpc/workspace.ts';
import { runningTurn } from '../../thread/model.ts';
import type { Conversation } from '../conversation.ts';

export type RateLimit = reports.RateLimit;
export type FoundFile = workspace.FoundFile;
export type Skill = workspace.Skill;
export type Goal = work.Goal;
export type ReviewTarget = work.ReviewTarget;

/** What can be asked of a conversation's thread, besides messages and settings. */
export function controlsOf(conversation: Conversation) {
  const thread = () => conversation.state.get().thread;
  const link = () => conversation.link();
  /** The engine would drop the running turn for the new one. */
  function checkIdle(): void {
    if (runningTurn(thread()))
      throw new CodexyError('turn_running', 'A turn is running.', 'Wait for its end, or interrupt it.');
  }
  async function idleLink() {
    const open = await link();
    checkIdle();
    return open;
  }
  return {
    checkIdle,
    account: async () => reports.readAccount(await link()),
    rateLimits: async () => reports.readRateLimits(await link()),
    mcpServers: async () => reports.listMcpServers(await link()),
    skills: async ({ forceReload = true } = {}) => workspace.listSkills(await link(), thread().cwd, { forceReload }),
    findFiles: async (query: string) => workspace.findFiles(await link(), thread().cwd ?? '.', query),
    runShellCommand: async (command: string) => workspace.runShellCommand(await link(), command),
    backgroundCommands: async () => reports.listBackgroundCommands(await link()),
    stopCommand: async (processId: string) => work.stopCommand(await link(), processId),
    review: async (target: ReviewTarget) => work.startReview(await idleLink(), target),
    async compact() {
      const open = await idleLink();
      if (thread().turns.length === 0)
        throw new CodexyError('no_turns', 'There is nothing to compact yet.', 'Send a message first.');
      await work.startCompaction(open);
    },
    goal: async () => work.readGoal(await link()),
    setGoal: async (status: 'active' | 'paused', objective?: string) => work.setGoal(await link(), status, objective),
    clearGoal: async () => work.clearGoal(await link()),
  };
}
