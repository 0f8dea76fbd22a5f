import { delimiter, join } from 'node:path';
import { isProgram } from '../../base/files.ts';
import type { Env } from '../../base/paths.ts';
import { system } from '../../base/system/current.ts';

const COMMANDS = {
  'apt-get': {
    tex: 'sudo apt-get install texlive-latex-base texlive-latex-recommended texlive-fonts-recommended texlive-pictures',
    poppler: 'sudo apt-get install poppler-utils',
  },
  dnf: { tex: 'sudo dnf install texlive-scheme-small', poppler: 'sudo dnf install poppler-utils' },
  pacman: {
    tex: 'sudo pacman -S texlive-latexrecommended texlive-fontsrecommended texlive-pictures',
    poppler: 'sudo pacman -S poppler',
  },
  zypper: { tex: 'sudo zypper install texlive-scheme-small', poppler: 'sudo zypper install poppler-tools' },
  apk: { tex: 'sudo apk add texlive texmf-dist-latexrecommended', poppler: 'sudo apk add poppler-utils' },
  brew: { tex: 'brew install --cask basictex', poppler: 'brew install poppler' },
};

/** The command that installs an optional part on this system, when its package manager is a known one. */
export function installCommand(part: 'tex' | 'poppler', env: Env = process.env, { packageManager } = system) {
  if (packageManager) return COMMANDS[packageManager][part];
  const folders = [...(env.PATH?.split(delimiter) ?? []), '/usr/bin', '/sbin'];
  const isThere = (manager: string) => folders.some((folder) => isProgram(join(folder, manager)));
  return Object.entries(COMMANDS).find(([manager]) => manager !== 'brew' && isThere(manager))?.[1][part];
}
