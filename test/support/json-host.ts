// A host as it would be behind a transport: every value is JSON on its way, comes later, and a feed sends only changes.
import { CodexyError, failureOf } from '../../src/base/errors.ts';
import { Store } from '../../src/base/store.ts';

/** `log` hears the row and the JSON of all that crosses. */
export function jsonHost(host, log = () => {}) {
  const flushes = new Set();
  /** Deliveries keep their order, as on one stream. */
  const cross = (row, value) => {
    const json = JSON.stringify({ value }, refuseAllButData);
    log(row, json);
    return new Promise((resolve) => setImmediate(() => resolve(JSON.parse(json).value)));
  };
  const answer = async (row, work) => {
    const outcome = await work.then(
      (output) => ({ output }),
      (error) => ({ failure: { ...failureOf(error), problem: error.problem } }),
    );
    for (const flush of flushes) flush();
    const { output, failure } = await cross(row, outcome);
    if (failure) throw Object.assign(new CodexyError(failure.code, '', ''), failure);
    return output;
  };

  const wrap = (inner) => ({
    missing: JSON.parse(JSON.stringify(inner.missing)),
    async call(row, input, { signal, progress } = {}) {
      const ending = new AbortController();
      signal?.addEventListener('abort', () => cross(row).then(() => ending.abort()));
      const caller = { signal: ending.signal, progress: (line) => cross(row, line).then(progress) };
      return answer(row, inner.call(row, await cross(row, input), caller));
    },
    async watch(row, input) {
      let feed;
      let sent;
      const opening = inner.watch(row, await cross(row, input)).then((opened) => {
        feed = opened;
        sent = feed.get();
        return sent;
      });
      const mirror = new Store(await answer(row, opening));
      const flush = () => {
        const change = changeOf(sent, feed.get());
        sent = feed.get();
        if (change) cross(row, change).then((arrived) => mirror.set(changed(mirror.get(), arrived)));
      };
      flushes.add(flush);
      feed.subscribe(() => setImmediate(flush));
      flush();
      const close = () => flushes.delete(flush) && feed.close();
      return { ...wrap(feed), get: mirror.get, subscribe: mirror.subscribe, close };
    },
  });
  return wrap(host);
}

const isRecord = (value) =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function refuseAllButData(key, value) {
  const given = this[key];
  const isScalar = given === null || ['string', 'boolean'].includes(typeof given) || Number.isFinite(given);
  if (isScalar || isRecord(given) || Array.isArray(given) || (given === undefined && !Array.isArray(this)))
    return value;
  throw new Error(`${key} is not plain data: ${String(given)}`);
}

/** What is unchanged is known by its identity, so this costs no more than the change. */
function changeOf(before, after) {
  if (before === after) return undefined;
  if (typeof before === 'string' && typeof after === 'string' && after.startsWith(before))
    return { more: after.slice(before.length) };
  if (Array.isArray(before) && Array.isArray(after)) {
    const places = new Map(before.map((each, at) => [each?.id ?? each, at]));
    const entries = after.map((each) => {
      const at = places.get(each?.id ?? each);
      return at === undefined ? [-1, { is: each }] : before[at] === each ? [at] : [at, changeOf(before[at], each)];
    });
    return { entries };
  }
  if (!isRecord(before) || !isRecord(after)) return { is: after };
  const fields = Object.keys({ ...before, ...after }).map((name) => [name, changeOf(before[name], after[name])]);
  return { fields: fields.filter(([, change]) => change) };
}

function changed(before, change) {
  if (!change) return before;
  if (change.more !== undefined) return before + change.more;
  if (change.entries) return change.entries.map(([at, inner]) => changed(before[at], inner));
  if (!change.fields) return change.is;
  return {
    ...before,
    ...Object.fromEntries(change.fields.map(([name, inner]) => [name, changed(before[name], inner)])),
  };
}
