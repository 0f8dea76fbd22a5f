// Ends a run by saying what it left out, and how to get that.
import { count } from '../../src/base/text.ts';

export default class SkipReporter {
  #vitest;

  onInit(vitest) {
    this.#vitest = vitest;
  }

  onTestRunEnd(modules) {
    const { projects, config, logger } = this.#vitest;
    // A test that a name filter leaves out has no note either.
    const unnamed = config.testNamePattern
      ? undefined
      : 'they need TeX, a shell or another system; `.ci/run` installs the programs';
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    const reasons = skipped.flatMap((test) => test.result().note ?? unnamed ?? []);
    for (const reason of new Set(reasons))
      logger.log(`Skipped ${count(reasons.filter((one) => one === reason).length, 'test')}: ${reason}.`);
    if (!projects.some(({ name }) => name === 'slow'))
      logger.log(
        'Not run: installs, faults, soaks, and the suites of the browser, ssh, git, runs, MCP and sign-in. `npm run test:slow` runs them.',
      );
  }
}
