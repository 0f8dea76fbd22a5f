import { RpcClient, type Transport } from './client.ts';
import { encodeInput } from './user-input.ts';

/** Runs one turn on a server that nobody else uses, and gives its error if it had one. */
export async function runLoneTurn(server: Transport, cwd: string, text: string, onHandshake: () => void) {
  let finish!: (error?: string) => void;
  const finished = new Promise<string | undefined>((resolve) => {
    finish = resolve;
  });
  const client = await RpcClient.open(server, {
    lost: ({ problem }) => finish(problem),
    notification: ({ method, params }) => method === 'turn/completed' && finish(params.turn.error?.message),
  });
  onHandshake();
  const { thread } = await client.call('thread/start', { cwd, ephemeral: true });
  await client.call('turn/start', { threadId: thread.id, input: encodeInput({ text }) });
  return finished;
}
