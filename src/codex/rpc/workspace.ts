// The thread's folder, as the engine sees it. So all of this also works on another machine.
import type { ThreadLink } from './thread-link.ts';

export interface FoundFile {
  readonly path: string;
  readonly isFolder: boolean;
}

export interface Skill {
  readonly name: string;
  readonly description: string;
}

/** The best matches first. The engine leaves out what git ignores, but not `.git` itself. */
export async function findFiles({ client }: ThreadLink, folder: string, query: string): Promise<FoundFile[]> {
  const { files } = await client.call('fuzzyFileSearch', { query, roots: [folder], cancellationToken: null });
  return files
    .filter(({ path }) => !path.split('/').includes('.git'))
    .map(({ path, match_type }) => ({ path, isFolder: match_type === 'directory' }));
}

export async function listSkills({ client }: ThreadLink, folder: string): Promise<Skill[]> {
  const { data } = await client.call('skills/list', { cwds: [folder] });
  return data
    .flatMap(({ skills }) => skills.filter(({ enabled }) => enabled))
    .map(({ name, description, shortDescription }) => ({ name, description: shortDescription ?? description }));
}

/** Runs the user's own command, outside the sandbox. It and its output become part of the thread. */
export async function runShellCommand({ client, threadId }: ThreadLink, command: string): Promise<void> {
  await client.call('thread/shellCommand', { threadId, command });
}
