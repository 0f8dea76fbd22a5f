import { openDemo } from '../setup/demo.ts';
import { DEMO_PROMPT } from '../setup/demo-script.ts';
import { needTerminal } from '../terminal/tty.ts';
import { NO_TERMINAL } from './pages.ts';
import { Window } from './window.ts';

const NOTICE =
  "Demo: the model's words are scripted and no account is used. The engine, the commands and the math are real, " +
  'in a throw-away folder that is removed when you quit. Left opens the agents page, where other tasks are running.';

export async function demo(): Promise<void> {
  needTerminal(process.env, NO_TERMINAL);
  const { bridge, project: cwd, close } = await openDemo(process.env);
  try {
    await new Window(bridge, { settings: { cwd }, prompt: DEMO_PROMPT, notice: NOTICE }).run(
      bridge.startConversation({ cwd }),
    );
  } finally {
    await close();
  }
}
