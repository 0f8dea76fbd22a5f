// The window on a host whose every value makes a JSON round trip. It notes each crossing in the file that it is given.
import { appendFileSync } from 'node:fs';
import { openHost } from '../../src/bridge/dispatch.ts';
import { findInstallation } from '../../src/codex/installation.ts';
import { Window } from '../../src/ui/window.ts';
import { jsonHost } from './json-host.ts';

const { env } = process;
const log = (row, json) => appendFileSync(process.argv[2], `${row} ${json.length}\n`);
await new Window(jsonHost(openHost(await findInstallation(env)), log), { env, folder: process.cwd() }).run('new');
