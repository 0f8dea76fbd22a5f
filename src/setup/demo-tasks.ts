import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Conversation } from '../bridge/chat/conversation.ts';
import { Sender } from '../bridge/chat/sender.ts';
import type { Installation } from '../codex/installation.ts';
import { ATTEMPT_STEPS, ATTEMPTED_PROMPT, makeAttempts } from './demo-attempts.ts';
import type { ModelReply } from './scripted-model.ts';

type Step = (reply: ModelReply) => void | Promise<void>;

const SUBTASK = 'Count the lines of each shell script';

/** The other tasks of the demo, by prompt: one of each status. Each has a step for every request of its turn. */
export const DEMO_TASKS: Record<string, { folder?: string; steps: Step[] }> = {
  "State Bayes' theorem": {
    folder: 'notes',
    steps: [
      (reply) =>
        reply.say(String.raw`For events with $P(B) > 0$:

$$P(A \mid B) = \frac{P(B \mid A)\,P(A)}{P(B)}$$

The posterior is the prior, weighted by how well $A$ explains $B$.`),
    ],
  },
  'Translate the notes into Chinese': {
    folder: 'notes',
    steps: [(reply) => reply.fail(400, 'The script fails this task, to show how a failure looks.')],
  },
  'Survey the project with a subagent': {
    folder: 'project',
    steps: [
      (reply) => reply.call('spawn_agent', { message: SUBTASK }, 'multi_agent_v1'),
      (reply) => reply.say('A subagent is counting the lines.'),
    ],
  },
  [SUBTASK]: {
    steps: [
      (reply) => reply.call('exec_command', { cmd: 'wc -l *.sh' }),
      (reply) => reply.say('There are two scripts, `gauss.sh` and `check.sh`.'),
    ],
  },
  'Run the slow checks': {
    folder: 'project',
    steps: [
      ...Array.from(
        { length: 60 },
        (_, at): Step =>
          (reply) =>
            reply.call('exec_command', { cmd: `sleep 9; echo check ${at + 1} of 60 passed` }),
      ),
      (reply) => reply.say('All checks passed.'),
    ],
  },
  [ATTEMPTED_PROMPT]: { steps: ATTEMPT_STEPS },
  'Tag the release': {
    folder: 'project',
    steps: [
      (reply) =>
        reply.call('exec_command', {
          cmd: 'echo 1.0.0 > VERSION',
          sandbox_permissions: 'require_escalated',
          justification: 'It writes only in the throw-away folder.',
        }),
      (reply) => reply.say('That is settled.'),
    ],
  },
};

/** Starts each task in its folder under `root`, and leaves it running. */
export async function startDemoTasks(installation: Installation, root: string, signal: AbortSignal): Promise<void> {
  const start = async (cwd: string, text: string) => {
    if (signal.aborted) return;
    mkdirSync(cwd, { recursive: true });
    const conversation = new Conversation(installation, { cwd });
    await new Sender(conversation).send({ text }).finally(() => conversation.close());
  };
  for (const [prompt, { folder }] of Object.entries(DEMO_TASKS)) if (folder) await start(join(root, folder), prompt);
  for (const cwd of await makeAttempts(installation, root)) await start(cwd, ATTEMPTED_PROMPT);
}
