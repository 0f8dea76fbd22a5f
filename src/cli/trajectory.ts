import { once } from 'node:events';
import { openBrowser } from '../base/browser.ts';
import { CodexyError } from '../base/errors.ts';
import { chooseHost } from '../bridge/far/choose-host.ts';
import type { Host, TrajectoryFeed } from '../bridge/host.ts';
import type { Subject } from '../bridge/trajectory/subject.ts';
import { safeText } from '../terminal/safe-text.ts';
import { writeOut } from './stdout.ts';

export interface TrajectoryFlags {
  readonly codexHome?: string;
  readonly host?: string;
  readonly json?: boolean;
  readonly web?: boolean;
  readonly html?: string;
  readonly trace?: string;
}

export async function trajectory(reference: string | undefined, flags: TrajectoryFlags): Promise<void> {
  const { json, web, html, trace } = flags;
  const isPage = !json && !web && html === undefined && trace === undefined;
  if (isPage) return (await import('./pages.ts')).showTrajectory(reference, flags);
  if (reference === undefined) {
    throw new CodexyError(
      'usage',
      'A thread or a rollout file is missing.',
      'Run `codexy threads` to list the threads.',
    );
  }
  const { host, installation, close } = await chooseHost(process.env, {
    ...flags,
    reconnects: web,
    mayAsk: process.stdin.isTTY,
  });
  try {
    const subject =
      installation && (await (await import('../bridge/trajectory/subject.ts')).findSubject(installation, reference));
    await give(host, reference, flags, subject);
  } finally {
    close();
  }
}

/** `subject` is the thread where it is on this machine. */
async function give(host: Host, thread: string, { json, web, html, trace }: TrajectoryFlags, subject?: Subject) {
  const { checkOutput, writeOutput } = await import('../bridge/trajectory/output.ts');
  const [htmlPath, tracePath] = [html, trace].map((out) =>
    out === undefined ? out : checkOutput(out, process.env, subject),
  );
  if (htmlPath && htmlPath === tracePath) {
    throw new CodexyError('usage', '--html and --trace name the same file.', 'Give each its own.');
  }
  const say = (text: string) => (json ? process.stderr : process.stdout).write(`${safeText(text)}\n`);
  const withSource = async (use: (source: TrajectoryFeed) => Promise<void>) => {
    const source = await host.watch('trajectory', { thread });
    await use(source).finally(() => source.close());
  };

  if (tracePath) {
    const pieces: string[] = [];
    await host.call('writeTrajectory', { thread, form: 'trace' }, { write: (piece) => pieces.push(piece) });
    await writeOutput(tracePath, pieces);
    say(`Wrote ${tracePath}. Open it in Perfetto. It holds the start of every message and command.`);
  }
  if (htmlPath) {
    const { trajectoryHtml } = await import('../web/export.ts');
    await withSource(async (source) => writeOutput(htmlPath, [await trajectoryHtml(source)]));
    say(`Wrote ${htmlPath}. It holds the whole conversation, with every tool's output, so share it with care.`);
  }
  if (json) await host.call('writeTrajectory', { thread, form: 'json' }, { write: writeOut });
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
