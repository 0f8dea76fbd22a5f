import { Bridge } from '../bridge/bridge.ts';
import { openDemo } from '../setup/demo.ts';
import { DEMO_PROMPT } from '../setup/demo-script.ts';
import { needTerminal } from '../terminal/tty.ts';
import { NO_TERMINAL, showChat } from './chat.ts';

const NOTICE =
  "Demo: the model's words are scripted and no account is used. The engine, the commands and the math are real, " +
  'in a throw-away folder that is removed when you quit.';

export async function demo(): Promise<void> {
  needTerminal(process.env, NO_TERMINAL);
  const { env, project, close } = await openDemo(process.env);
  try {
    const bridge = await Bridge.open({ env });
    await showChat(bridge.startConversation({ cwd: project }), env, { prompt: DEMO_PROMPT, notice: NOTICE });
  } finally {
    await close();
  }
}
