// Stand-ins for the programs of macOS, which answer in the forms that their manuals give.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const PROGRAMS = {
  // Outside a UTF-8 locale it misreads all but ASCII.
  pbcopy: `case "$LC_ALL" in *UTF-8) cat ;; *) tr -c '\\000-\\177' '?' ;; esac > "$here/pasteboard"`,
  open: '',
  // With -F, a process's line comes before those of its files, and \`f\` is printed unasked. With -t, only pids are.
  // It exits with 1 when anything that it was asked about is not open, as a folder itself seldom is.
  lsof: `case "$*" in
  "-w -Fpn +d "*) while read -r pid path; do
      case "$path" in "$4"/*) printf 'p%s\\nf12\\nn%s\\n' "$pid" "$path" ;; esac
    done < "$here/open-files"; exit 1 ;;
  "-w -t -- "*) while read -r pid path; do [ "$path" = "$4" ] && echo "$pid" && exit 0; done < "$here/open-files"; exit 1 ;;
  *) exit 2 ;;
esac`,
  // Columns are padded, \`comm\` is the whole path, and an unknown pid gives no line and the status 1.
  ps: `case "$*" in
  "-A -o pid= -o ppid= -o pgid=") printf '%5d %5d %5d\\n' 1 0 1 501 1 501 99998 501 501 ;;
  "-ww -o lstart= -p 501") echo 'Tue Mar  3 09:05:07 2026    ' ;;
  "-ww -o comm= -p 501") echo '/Users/a b/codex' ;;
  "-ww -o args= -p 501") echo '/Users/a b/codex exec --json' ;;
  *) exit 1 ;;
esac`,
};

// Libraries are told the truth, since they choose their native code by it.
const PRELOAD = `const real = process.platform;
Object.defineProperty(process, 'platform', { get: () => (new Error().stack.includes('node_modules') ? real : 'darwin') });
`;

/** Writes the programs under `root`. With `env`, codexy finds them first and takes the system for macOS. */
export function standInMac(root) {
  const here = join(root, 'mac');
  mkdirSync(here);
  for (const [name, body] of Object.entries(PROGRAMS)) {
    const script = `#!/bin/sh\nhere='${here}'\necho "$*" >> "$here/${name}.calls"\n${body}\n`;
    writeFileSync(join(here, name), script, { mode: 0o755 });
  }
  const preload = join(here, 'darwin.mjs');
  writeFileSync(preload, PRELOAD);
  const read = (name) => (existsSync(join(here, name)) ? readFileSync(join(here, name), 'utf8') : '');
  const mac = {
    env: { PATH: `${here}:${process.env.PATH}`, NODE_OPTIONS: `--import ${pathToFileURL(preload)}` },
    calls: (name) => read(`${name}.calls`).split('\n').slice(0, -1),
    pasteboard: () => read('pasteboard'),
    /** Says which process has each path open. */
    setOpenFiles(pids) {
      const lines = Object.entries(pids).map(([path, pid]) => `${pid} ${path}\n`);
      writeFileSync(join(here, 'open-files'), lines.join(''));
    },
  };
  mac.setOpenFiles({});
  return mac;
}
