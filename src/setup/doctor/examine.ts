import type { Env } from '../../base/paths.ts';
import { loadSettings } from '../../base/settings.ts';
import { findExecutable } from '../../codex/executable.ts';
import { defaultHome, installationOf } from '../../codex/installation.ts';
import { chooseDisplay, type Display } from '../../terminal/display.ts';
import { checkEngine, checkHost, checkNode, checkServer, checkSmoke } from './engine.ts';
import { type Finding, failureOf, skip } from './finding.ts';
import { checkHome, checkSettings, checkSignIn } from './home.ts';
import { checkPoppler, checkTerminal, checkTex } from './math.ts';

export interface Check extends Finding {
  readonly name: string;
}

/** Starts every check at once. None rejects, and a broken part holds up only the checks that need it. */
export function examine(
  env: Env,
  display: Promise<Display>,
  checkKeys: () => Promise<void>,
  codexHome?: string,
): Promise<Check>[] {
  const settings = loadSettings(env).catch(() => ({}));
  const installation = settings.then((settings) => installationOf(env, settings, codexHome));
  const engine = settings.then(async (settings) => {
    const { home } = await installation.catch(() => ({ home: defaultHome(env) }));
    return findExecutable({ home, env, settings });
  });
  const anyDisplay = display.catch(() => chooseDisplay({}, {}, {}));
  const findings: Record<string, Finding | Promise<Finding>> = {
    node: checkNode(),
    settings: checkKeys().then(() => checkSettings(env)),
    engine: engine.then(checkEngine),
    host: engine.then(checkHost, without('engine')),
    smoke: engine.then((found) => checkSmoke(found, env), without('engine')),
    home: installation.then(checkHome),
    'sign-in': installation.then(checkSignIn, without('home')),
    server: installation.then(
      async ({ home }) => checkServer(home, await engine.catch(() => undefined)),
      without('home'),
    ),
    tex: anyDisplay.then((shown) => checkTex(env, shown)),
    poppler: checkPoppler(env),
    terminal: display.then((shown) => checkTerminal(env, shown)),
  };
  return Object.entries(findings).map(async ([name, finding]) => ({
    name,
    ...(await Promise.resolve(finding).catch(failureOf)),
  }));
}

const without = (part: string) => () => skip(`There is no ${part} to check this with.`, `Correct the ${part} first.`);
