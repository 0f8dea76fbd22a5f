// `codexy demo` in xterm.js, in a scratch home. The scripts that make pictures share it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../src/base/paths.ts';
import { stopServer } from '../src/codex/server.ts';
import { openBrowserTerminal } from '../test/support/browser-terminal.ts';
import { findProgram } from '../test/support/needs.ts';
import { makeScratch } from '../test/support/scratch.ts';

export async function withDemo(options, use) {
  if (!findProgram('chromium')) throw new Error('chromium is not on the PATH. On Debian: apt install chromium');
  const { path, remove } = makeScratch();
  const env = { HOME: path, CODEXY_HOME: path };
  let terminal;
  try {
    terminal = await openBrowserTerminal(process.execPath, [packageFile('bin/codexy.js'), 'demo'], { ...options, env });
    return await use(terminal);
  } finally {
    // This kills the demo, which then cannot stop its server.
    await terminal?.close();
    for (const name of readdirSync(path)) if (name.startsWith('demo-')) await stopServer(join(path, name, 'codex'));
    remove();
  }
}
