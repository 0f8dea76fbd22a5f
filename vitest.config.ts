import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These only end a hang: no test asserts a time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 3,
    // No test mocks a module, so the files of a worker can share what it has imported.
    isolate: false,
  },
});
