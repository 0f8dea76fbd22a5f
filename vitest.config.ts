import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const SLOW = [
  // Installs, faults and soaks.
  'test/{install,faults}/**/*',
  'test/bridge/**/model',
  'test/media/**/{corpus,long-life,missing-pieces,lifetime,guards,caches}',
  'test/ui/chat/{lifecycle,reconnect}',
  'test/cli/{doctor,demo}',
  'test/bridge/queue/*',
  // What drives a browser, sshd or many runs of git.
  'test/web/*',
  'test/cli/render-pixels',
  'test/bridge/{checkpoints,worktrees,inbox}/*',
  'test/bridge/far/{agents,dropped-link,shell}',
  'test/ui/{landing,review/review-page}',
  // What starts the engine or the program many times over.
  'test/bridge/{runs,control}/*',
  'test/cli/{mcp-server,account}',
].map((pattern) => `${pattern}.test.ts`);

/** Their files are small and so would come last, where one would run on alone. */
class InstallsFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (moduleId.includes('/test/install/') ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: SLOW } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
    reporters: ['default', './test/support/skip-reporter.ts'],
    sequence: { sequencer: InstallsFirst },
    // These only end a hang: no test asserts a time.
    testTimeout: 120_000,
    hookTimeout: 90_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
    // Most tests wait for other processes for part of their time.
    maxWorkers: 4,
    // No test mocks a module, so the files of a worker can share what it has imported.
    isolate: false,
    // A worker lives long and makes much garbage, so a larger nursery saves it CPU.
    execArgv: ['--max-semi-space-size=64'],
  },
});
