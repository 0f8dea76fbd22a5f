import { Option } from 'commander';
import type { EarlyComposer } from '../terminal/early-composer.ts';

const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access'] as const;
const APPROVALS = ['untrusted', 'on-request', 'never'] as const;

export interface PageFlags {
  /** No flag: the stand-in that has taken the keys so far. */
  readonly early?: EarlyComposer;
  readonly codexHome?: string;
  readonly host?: string;
  readonly model?: string;
  readonly cd?: string;
  readonly sandbox?: (typeof SANDBOXES)[number];
  readonly askForApproval?: (typeof APPROVALS)[number];
  readonly dangerouslyBypassApprovalsAndSandbox?: boolean;
  readonly image?: string[];
  readonly profile?: string;
  readonly config?: string[];
  readonly enable?: string[];
  readonly disable?: string[];
  readonly addDir?: string[];
  readonly search?: boolean;
  readonly worktree?: boolean;
  readonly remote?: string;
  readonly remoteAuthTokenEnv?: string;
}

const repeatable = (flags: string, help: string) =>
  new Option(flags, `${help} (repeatable)`).argParser<string[]>((value, earlier = []) => [...earlier, value]);

/** Codex's own flags, apart from -m and -C, which the bridge's commands take too. */
export const chatOptions = (): Option[] => [
  new Option('-s, --sandbox <mode>', 'what commands may touch').choices(SANDBOXES),
  new Option('-a, --ask-for-approval <policy>', 'when Codex asks before a command').choices(APPROVALS),
  new Option('--dangerously-bypass-approvals-and-sandbox', 'never ask, and use no sandbox').conflicts([
    'sandbox',
    'askForApproval',
  ]),
  new Option('--yolo').implies({ dangerouslyBypassApprovalsAndSandbox: true }).hideHelp(),
  repeatable('-i, --image <file>', 'attach an image to the first message'),
  new Option('-p, --profile <name>', 'lay NAME.config.toml in the Codex home over config.toml'),
  repeatable('-c, --config <key=value>', 'override a key of config.toml with a TOML value'),
  repeatable('--enable <feature>', "turn on one of Codex's features"),
  repeatable('--disable <feature>', "turn off one of Codex's features"),
  repeatable('--add-dir <folder>', 'another folder that commands may write in'),
  new Option('--search', 'let the model search the live web'),
  new Option('--worktree', 'start the task in a git worktree of its own'),
  new Option('--remote <address>', 'use the Codex server at ws://HOST:PORT, wss://HOST:PORT or unix://PATH'),
  new Option('--remote-auth-token-env <variable>', "the environment variable that holds that server's token"),
];
