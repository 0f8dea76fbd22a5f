import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { execa } from 'execa';
import { attempt, CodexyError } from '../../base/errors.ts';
import { makePrivateFolder, needFolder } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { findCheckout } from '../../workspace/checkout.ts';
import { addWorktree, baseOf } from '../../workspace/worktree.ts';
import type { Caller } from '../operations/operation.ts';
import { presentWorktree, type WorktreeRecord, worktreeFinder, worktreeFolder, writeWorktree } from './records.ts';
import { discardWorktree, withRepository } from './remove.ts';

const NAME_WORDS = 4;
const SETUP_MS = 15 * 60_000;
const SETUP_TAIL = 2000;

interface Request {
  readonly cwd: string;
  /** Its first words name the branch. */
  readonly prompt?: string;
  /** Any text that the worktrees of one prompt's attempts share. */
  readonly attempts?: string;
}

/** A new worktree of the repository that holds `cwd`. The `cwd` that it gives is the same place in there. */
export async function createWorktree(
  installation: Installation,
  { cwd, prompt = '', attempts }: Request,
  { signal }: Caller = {},
) {
  const { env } = installation;
  const here = findCheckout(needFolder(cwd));
  if (!here)
    throw new CodexyError(
      'not_a_repository',
      `${cwd} is not in a git repository, so it can have no worktree.`,
      '`git init` makes it one.',
    );
  // From another task's worktree, the new one starts where that did.
  const sibling = worktreeFinder(installation)(cwd);
  const checkout = (sibling && findCheckout(sibling.repository)) || here;
  const { root: repository, commonFolder } = checkout;
  const base = await baseOf(checkout, env);
  const words = prompt
    .slice(0, 200)
    .toLowerCase()
    .match(/[a-z0-9]{1,16}/g)
    ?.slice(0, NAME_WORDS) ?? ['task'];
  const name = [...words, randomBytes(3).toString('hex')].join('-');
  const branch = `codexy/${name}`;
  const record = await withRepository(installation, checkout, async () => {
    const path = join(realpathSync(worktreeFolder(installation)), name, basename(repository));
    const place = { name, path, branch, base, repository, commonFolder };
    return writeWorktree(installation, {
      ...place,
      attempts,
      createdAt: Date.now(),
      phase: 'creating',
      pid: process.pid,
    });
  });
  const { path } = record;
  try {
    const warnings = await withRepository(installation, record, () => {
      makePrivateFolder(worktreeFolder(installation, name));
      return addWorktree(repository, { path, branch, base }, env);
    });
    await setUp(installation, record, signal);
    const inside = join(path, relative(here.root, realpathSync(cwd)));
    mkdirSync(inside, { recursive: true });
    await withRepository(installation, record, async () =>
      writeWorktree(installation, { ...record, phase: 'ready', pid: undefined }),
    );
    return { worktree: presentWorktree(record), cwd: inside, warnings };
  } catch (error) {
    await withRepository(installation, record, () => discardWorktree(installation, record)).catch(() => {});
    throw error;
  }
}

/** The command comes from the user's own settings. It writes to a file, since a server that it leaves running would hold a pipe open. */
async function setUp(
  installation: Installation,
  { name, path, repository }: WorktreeRecord,
  cancelSignal?: AbortSignal,
): Promise<void> {
  const { worktreeSetup } = installation.settings;
  if (!worktreeSetup) return;
  const log = worktreeFolder(installation, name, '.setup.log');
  const env = { ...installation.env, CODEXY_REPOSITORY: repository };
  const options = {
    cwd: path,
    env,
    extendEnv: false,
    timeout: SETUP_MS,
    cancelSignal,
    stdio: 'ignore',
    reject: false,
  } as const;
  const { failed, shortMessage } = await execa(
    '/bin/sh',
    ['-c', 'exec /bin/sh -c "$0" >"$1" 2>&1', worktreeSetup, log],
    options,
  );
  const said = failed && (attempt(() => readFileSync(log, 'utf8').trimEnd().slice(-SETUP_TAIL)) || shortMessage);
  rmSync(log, { force: true });
  if (failed)
    throw new CodexyError(
      'setup_failed',
      `The worktree's set-up command failed:\n${said}\n`,
      'Correct the worktreeSetup setting.',
    );
}
