// A running server reads the stored credentials only when it starts, so it must be told of each change.
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { openBrowser } from '../base/browser.ts';
import { CodexyError } from '../base/errors.ts';
import { count } from '../base/text.ts';
import { findExecutable } from '../codex/executable.ts';
import { engineEnv, findInstallation, type Installation } from '../codex/installation.ts';
import type { RpcClient } from '../codex/rpc/client.ts';
import { serverStatus } from '../codex/rpc/server-status.ts';
import { signIn, signOutOf } from '../codex/rpc/sign-in.ts';
import { joinServer } from '../codex/server.ts';
import { isTooOld } from '../codex/version.ts';
import { safeText } from '../terminal/safe-text.ts';

interface Options {
  readonly codexHome?: string;
  readonly yes?: boolean;
}

type ChatGptWay = 'chatgpt' | 'chatgptDeviceCode';

/** A ChatGPT sign-in cannot be handed to a server afterwards, so the server makes it. It takes no other options. */
const CHATGPT_FORMS = new Map<string, ChatGptWay>([
  ['login', 'chatgpt'],
  ['login --device-auth', 'chatgptDeviceCode'],
]);
const UNCHANGED = 'so its tasks keep the sign-in that they had.';
const RESTART =
  'Run `codexy server stop`, which asks first if tasks are running. The next server reads what is stored.';

const tell = (message: string) => void process.stderr.write(`${safeText(message)}\n`);

/** Signs in or out, in the home that codexy uses and on its shared server, if one is running. */
export async function account(command: 'login' | 'logout', args: string[], { codexHome, yes }: Options): Promise<void> {
  const installation = await findInstallation(process.env, codexHome);
  const onlyReads = args.includes('status') || args.includes('help');
  const type = CHATGPT_FORMS.get([command, ...args].join(' '));
  const hasKey = args.includes('--with-api-key');
  // A server changes only the store that its own settings name.
  const isSameStore = !args.some((arg) => arg.includes('cli_auth_credentials_store'));
  const canPass = !onlyReads && isSameStore && (command === 'logout' || hasKey || type !== undefined);
  // A silent server must not keep anyone from signing in.
  const status = canPass ? await serverStatus(installation.home).catch(() => undefined) : undefined;
  if (status?.tasks.length && !yes) {
    const problem = `Nothing was changed: the server is running ${count(status.tasks.length, 'task')}, and a ${command} fails any that is waiting for the model.`;
    throw new CodexyError('not_confirmed', problem, 'Wait until `codexy server status` lists none, or add --yes.');
  }
  if (type && status && !(status.version && isTooOld(status.version))) return signInWithChatGpt(installation, type);

  // Codex refuses to read a key from a terminal, and says so itself.
  const input = hasKey && !process.stdin.isTTY ? await text(process.stdin) : undefined;
  const { path } = await findExecutable(installation);
  const { failed } = await execa(path, [command, ...args], {
    env: engineEnv(installation),
    extendEnv: false,
    reject: false,
    stdio: [input === undefined ? 'inherit' : Buffer.from(input), 'inherit', 'inherit'],
  });
  process.exitCode = failed ? 1 : 0;
  if (failed || onlyReads) return;

  let server: RpcClient | undefined;
  try {
    server = await joinServer(installation.home);
    if (!server) return;
    if (canPass && command === 'logout') await signOutOf(server);
    else if (canPass && input) await server.call('account/login/start', { type: 'apiKey', apiKey: input.trim() });
    else tell(`The running server cannot be given this ${command}, ${UNCHANGED}\n${RESTART}`);
  } catch (cause) {
    const problem = `The running server did not take the ${command}, ${UNCHANGED}`;
    throw new CodexyError('server_not_told', problem, RESTART, { cause });
  } finally {
    server?.close();
  }
}

async function signInWithChatGpt(installation: Installation, type: ChatGptWay): Promise<void> {
  // Left alone, the server would go on waiting for the browser.
  const cancel = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => cancel.abort());
  function progress(line: string): void {
    const [url = '', code] = line.split(' ');
    if (code) {
      process.stdout.write(safeText(`Open ${url} and enter ${code}\nNever give this code to anyone else.\n`));
      return;
    }
    tell(`Finish signing in in your browser. If none has opened, open this link:\n\n${url}\n`);
    if (/^https?:/.test(url)) openBrowser(url, process.env);
  }
  await signIn(installation, { type }, { signal: cancel.signal, progress });
  if (cancel.signal.aborted) process.exitCode = 130;
  else tell('Successfully logged in');
}
