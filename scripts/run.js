// Runs the commands of an install. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';

/** Ink and four of its kin ask for Node 22. They are only bundled, and the bundle is tested on Node 20. */
const ENGINE_WARNING = /^npm warn EBADENGINE.*\n/gim;

/** All output goes to stderr, since stdout belongs to what runs next. A failure ends this process too. */
export function run(command, env = {}) {
  const { status, stderr, error } = spawnSync(command, {
    shell: true,
    stdio: ['ignore', 2, 'pipe'],
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
    env: { ...process.env, npm_config_color: 'false', ...env },
  });
  if (error) throw error;
  process.stderr.write(stderr.replace(ENGINE_WARNING, ''));
  if (status === 0) return;
  console.error(`\`${command}\` failed.`);
  process.exit(status ?? 1);
}
