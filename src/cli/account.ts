import { execa } from 'execa';
import { findExecutable } from '../codex/executable.ts';
import { engineEnv, findInstallation } from '../codex/installation.ts';

/** Signs in or out with the engine's own command, in the home that codexy uses. */
export async function account(command: 'login' | 'logout', args: string[], codexHome?: string): Promise<void> {
  const installation = await findInstallation(process.env, codexHome);
  const { path } = await findExecutable(installation);
  const options = { env: engineEnv(installation), extendEnv: false, reject: false, stdio: 'inherit' } as const;
  process.exitCode = (await execa(path, [command, ...args], options)).failed ? 1 : 0;
}
