import { chat } from '../../src/bridge/operations/chat.ts';
import { TABLE } from '../../src/bridge/table.ts';

/** A chat with no page, whose insides a test can reach. It neither asks nor reconnects until `attend`. */
export function openConversation(installation, target) {
  const open = chat(installation, target);
  const { conversation, sender } = open;
  conversation.ask = undefined;
  conversation.link.reconnects = false;
  const call = async (name, input = {}) => (await TABLE[name].load())(open, input, {});
  return {
    state: conversation.state,
    queue: conversation.queue,
    call,
    send: async (text, more) => sender.send({ text, ...more }),
    enqueue: (text, more) => sender.enqueue({ text, ...more }),
    interrupt: () => sender.interrupt(),
    answer: (id, reply) => call('answerRequest', { id, reply }),
    connect: () => conversation.recheck(),
    link: () => conversation.connect(),
    attend: () => Object.assign(conversation.link, { reconnects: true }),
    close: () => open.close(),
  };
}
