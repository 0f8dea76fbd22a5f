// The thread's folder, as the engine sees it. So all of this also works on another machine.
import type { ThreadFacts } from '../../thread/model.ts';
import type { ThreadLink } from './client.ts';

interface FoundFile {
  readonly path: string;
  readonly isFolder: boolean;
}

interface Skill {
  readonly name: string;
  readonly description: string;
}

/** The best matches first. The engine leaves out what git ignores, but not `.git` itself. */
export async function findFiles(
  { client }: Pick<ThreadLink, 'client'>,
  { query }: { query: string },
  { cwd = '.' }: Pick<ThreadFacts, 'cwd'>,
): Promise<FoundFile[]> {
  const { files } = await client.call('fuzzyFileSearch', { query, roots: [cwd], cancellationToken: null });
  return files
    .filter(({ path }) => !path.split('/').includes('.git'))
    .map(({ path, match_type }) => ({ path, isFolder: match_type === 'directory' }));
}

/** `forceReload` reads the skills' files again, where the engine would answer from memory. */
export async function listSkills(
  { client }: Pick<ThreadLink, 'client'>,
  { forceReload }: { forceReload: boolean },
  { cwd }: Pick<ThreadFacts, 'cwd'>,
) {
  const { data } = await client.call('skills/list', { cwds: cwd ? [cwd] : [], forceReload });
  const skills: Skill[] = data
    .flatMap(({ skills }) => skills.filter(({ enabled }) => enabled))
    .map(({ name, description, shortDescription }) => ({ name, description: shortDescription ?? description }));
  return { skills, problems: data.flatMap(({ errors }) => errors).map(({ path, message }) => `${path}: ${message}`) };
}

/** Runs the user's own command, outside the sandbox. It and its output become part of the thread. */
export async function runShellCommand(
  { client, threadId }: ThreadLink,
  { command }: { command: string },
): Promise<void> {
  await client.call('thread/shellCommand', { threadId, command });
}
