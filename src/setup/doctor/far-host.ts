import { messageOf } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import { loadSettings } from '../../base/settings.ts';
import { count, cut } from '../../base/text.ts';
import { farHost } from '../../bridge/far/choose-host.ts';
import type { FarHost } from '../../bridge/host.ts';
import { type Row, TABLE } from '../../bridge/table.ts';
import type { Check } from './examine.ts';
import { type Finding, fail, failureOf, ok, skip, warn } from './finding.ts';

/** The steps to another machine, each with the failures that belong to it. Any other failure is the link's. */
const STEPS: Record<string, readonly string[]> = {
  program: ['host_no_program'],
  link: [],
  codexy: ['host_no_codexy'],
  version: ['host_version'],
};

/** Goes there as a page would in the background, so a prompt counts as a failure. */
export async function examineFarHost(env: Env, name: string): Promise<Check[]> {
  const host = await farHost(await loadSettings(env), name, env);
  try {
    const failure = await host.connect().catch((error: Error & { code?: string }) => error);
    const names = Object.keys(STEPS);
    const failedAt = failure
      ? names.indexOf(names.find((step) => STEPS[step]?.includes(failure.code ?? '')) ?? 'link')
      : Infinity;
    const passed = [
      ok('The program that leads there starts'),
      ok(`${name} answers with no prompt`),
      ok('It is on the PATH there'),
    ];
    const notReached = skip('It was not reached.', `Correct the ${names[failedAt]} first.`);
    const findings = names.map((_, at) =>
      at < failedAt ? (passed[at] ?? checkRows(host)) : at > failedAt ? notReached : failureOf(failure),
    );
    const steps = findings.map((finding, at) => ({ name: names[at] ?? '', ...finding }));
    return [...steps, { name: 'engine', ...(failure ? notReached : await checkEngine(host)) }];
  } finally {
    host.close();
  }
}

function checkRows({ far, missing }: FarHost): Finding {
  const lacking = Object.keys(missing).filter((row) => !(TABLE as Record<string, Row>)[row]?.notFar);
  if (lacking.length === 0) return ok(`codexy ${far.version}, with all that this one uses`);
  const detail = `codexy ${far.version} lacks ${count(lacking.length, 'operation')}: ${cut(lacking.join(', '), 300)}.`;
  return warn(detail, `The rest works. Update codexy on ${far.name}.`);
}

async function checkEngine(host: FarHost): Promise<Finding> {
  const remedy = `Run \`codexy doctor\` on ${host.far.name}.`;
  try {
    const { executable, codexHome, total } = await host.call('threads', { limit: 1 });
    return executable
      ? ok(`${executable}, with ${count(total, 'thread')} in ${codexHome}`)
      : fail('No Codex was found there.', remedy);
  } catch (error) {
    return fail(messageOf(error), remedy);
  }
}
