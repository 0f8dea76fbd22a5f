import { PARTING_MS, serve } from '../bridge/far/serve.ts';
import { findInstallation } from '../codex/installation.ts';

/** Ends with stdin or at a signal. The tasks are in the shared server, and go on. */
export async function serveStdio(codexHome?: string): Promise<void> {
  const { stdin, stdout } = process;
  const end = () => stdin.destroy();
  stdout.removeAllListeners('error').on('error', end);
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, end);
  stdin.once('close', () => setTimeout(() => process.exit(), PARTING_MS).unref());
  await serve(await findInstallation(process.env, codexHome), stdin, stdout);
  // A file as input ends without closing, and a feed may have left a timer.
  stdout.write('', () => process.exit());
}
