import { once } from 'node:events';
import { openBrowser } from '../base/browser.ts';
import { CodexyError } from '../base/errors.ts';
import { openHost } from '../bridge/dispatch.ts';
import type { TrajectoryFeed } from '../bridge/host.ts';
import { findInstallation } from '../codex/installation.ts';
import { safeText } from '../terminal/safe-text.ts';

export interface TrajectoryFlags {
  readonly codexHome?: string;
  readonly json?: boolean;
  readonly web?: boolean;
  readonly html?: string;
  readonly trace?: string;
}

export async function trajectory(reference: string | undefined, flags: TrajectoryFlags): Promise<void> {
  const { json, web, html, trace } = flags;
  const isPage = !json && !web && html === undefined && trace === undefined;
  if (isPage) return (await import('./pages.ts')).showTrajectory(reference, flags.codexHome);
  if (reference === undefined) {
    throw new CodexyError(
      'usage',
      'A thread or a rollout file is missing.',
      'Run `codexy threads` to list the threads.',
    );
  }
  const installation = await findInstallation(process.env, flags.codexHome);
  const subject = await (await import('../bridge/trajectory/subject.ts')).findSubject(installation, reference);
  const { checkOutput, writeOutput } = await import('../bridge/trajectory/output.ts');
  const [htmlPath, tracePath] = [html, trace].map((out) =>
    out === undefined ? out : checkOutput(out, installation.env, subject),
  );
  if (htmlPath && htmlPath === tracePath) {
    throw new CodexyError('usage', '--html and --trace name the same file.', 'Give each its own.');
  }
  const say = (text: string) => (json ? process.stderr : process.stdout).write(`${safeText(text)}\n`);
  const withSource = async (use: (source: TrajectoryFeed) => Promise<void>) => {
    const source = await openHost(installation).watch('trajectory', { thread: reference });
    await use(source).finally(() => source.close());
  };

  if (tracePath) {
    const { trajectoryTrace } = await import('../bridge/trajectory/whole-thread.ts');
    await writeOutput(tracePath, await trajectoryTrace(subject));
    say(`Wrote ${tracePath}. Open it in Perfetto. It holds the start of every message and command.`);
  }
  if (htmlPath) {
    const { trajectoryHtml } = await import('../web/export.ts');
    await withSource(async (source) => writeOutput(htmlPath, [await trajectoryHtml(source)]));
    say(`Wrote ${htmlPath}. It holds the whole conversation, with every tool's output, so share it with care.`);
  }
  if (json) {
    const { trajectoryJson } = await import('../bridge/trajectory/whole-thread.ts');
    for (const piece of await trajectoryJson(subject))
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
  if (web) await withSource(serve);
}

async function serve(source: TrajectoryFeed): Promise<void> {
  const server = await (await import('../web/server.ts')).serveTrajectory(source);
  const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  process.stdout.write(`${server.url}\n`);
  process.stderr.write('Anyone on this machine who has that address can read the thread. Ctrl+C stops serving.\n');
  if (process.stdout.isTTY)
    openBrowser(server.url, process.env, () =>
      process.stderr.write('No browser could be started. Open the address in one.\n'),
    );
  await stopped;
  await server.close();
}
