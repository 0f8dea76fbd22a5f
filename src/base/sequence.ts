/** Runs jobs one at a time, in the order given. One that fails does not hold up the next. */
export class Sequence {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves when the jobs given so far have ended. */
  get settled(): Promise<unknown> {
    return this.#last;
  }
}
