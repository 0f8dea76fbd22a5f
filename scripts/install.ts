// `npm run setup`: installs a codexy command that does not depend on this checkout.
import { delimiter, dirname } from 'node:path';
import { Command, Option } from 'commander';
import { messageOf } from '../src/base/errors.ts';
import { packageFile, resolvePath } from '../src/base/paths.ts';
import { DEFAULT_BIN, install } from '../src/setup/install/install.ts';
import { uninstall } from '../src/setup/install/uninstall.ts';

// npm puts the checkout's own `codex` on the PATH, where the installed command will not find it.
const PATH = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((folder) => !folder.endsWith('/node_modules/.bin'))
  .join(delimiter);
const env = { ...process.env, PATH };
const path = (text: string) => resolvePath(text, env, process.env.INIT_CWD);

const flags = new Command('npm run setup --')
  .description('Installs or upgrades the codexy command.')
  .option('--shared', "use your Codex's home, with its threads and sign-in")
  .addOption(new Option('--separate', 'use a Codex home apart from it (the default at first)').conflicts('shared'))
  .option('--bin-dir <folder>', `where the command goes (default: ${DEFAULT_BIN})`, path)
  .option('--codex <path>', 'another Codex executable', path)
  .option('--host <path>', 'another codex-code-mode-host', path)
  .option('--uninstall', 'remove the command and the program, and keep the data')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

try {
  // Without the `--`, npm keeps a flag for itself, and `npm run setup --uninstall` would install.
  const kept = ['shared', 'separate', 'bin-dir', 'codex', 'host', 'uninstall'].find(
    (flag) => process.env[`npm_config_${flag.replace('-', '_')}`],
  );
  if (kept) throw new Error(`npm took --${kept} for itself. Put -- before it: npm run setup -- --${kept}`);
  const checkout = dirname(packageFile('package.json'));
  await (flags.uninstall ? uninstall : install)({ ...flags, checkout, env, say: console.log });
} catch (error) {
  console.error(`Setup failed: ${messageOf(error)}`);
  process.exitCode = 1;
}
