// A whole thread as data, in one pass. What is kept grows with the number of records, and not with their content.

import { readRetries } from '../../codex/retries.ts';
import { readTail } from '../../codex/rollouts/read.ts';
import { Scan } from '../../codex/rollouts/scan.ts';
import type { Turn } from '../../thread/model.ts';
import { recordData, summaryData, threadData, turnData } from '../../trajectory/data.ts';
import { edgesOf } from '../../trajectory/graph.ts';
import type { Section } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector, past } from '../../trajectory/project.ts';
import { Tracer } from '../../trajectory/trace.ts';
import { summaryOf } from './counter.ts';
import { identityOf, isHeld, pathToRead, type Subject } from './subject.ts';

const TAIL_BYTES = 256 * 1024;

/** The JSON of `codexy trajectory --json`, in pieces. */
export async function trajectoryJson(subject: Subject): Promise<Iterable<string>> {
  const [turns, records, edges] = [new JsonList(), new JsonList(), new JsonList()];
  const { thread, summary, live, warnings } = await walk(subject, (section) => {
    if (!section.between) turns.add([turnData(section)]);
    records.add(recordData(section));
    edges.add(edgesOf([section]));
  });
  return jsonPieces(
    { thread: threadData(thread), summary: summaryData(summary), live, warnings },
    { turns, records, edges },
  );
}

/** A file in Chrome's trace format, in pieces. */
export async function trajectoryTrace(subject: Subject): Promise<Iterable<string>> {
  const [tracer, traceEvents] = [new Tracer(), new JsonList()];
  const { thread } = await walk(subject, (section) => traceEvents.add(tracer.events(section)));
  traceEvents.add(tracer.names(thread.name ?? thread.id ?? 'Codex'));
  return jsonPieces({ displayTimeUnit: 'ms' }, { traceEvents });
}

async function walk(subject: Subject, visit: (section: Section) => void) {
  const { home, id = '' } = subject;
  const live = await isHeld(subject);
  const path = pathToRead(subject, live);
  if (!path) return { thread: identityOf(subject), summary: summaryOf(), live, warnings: [] };
  const thread = identityOf(subject, await readTail(path, { bytes: TAIL_BYTES, home }));
  const [projector, retries] = [new Projector(), readRetries(home, id)];
  let before = NOTHING_BEFORE;
  const onTurns = (turns: readonly Turn[]) => {
    projector.sections({ turns }, { live, before, retries }).forEach(visit);
    before = turns.reduce(past, before);
  };
  const scan = new Scan(path, { home, onTurns });
  const totals = await scan.advance();
  onTurns(scan.openTurns);
  return { thread, summary: summaryOf(totals), live, warnings: totals.warnings };
}

class JsonList {
  readonly pieces: string[] = [];

  add(values: readonly object[]): void {
    if (values.length > 0) this.pieces.push((this.pieces.length > 0 ? ',' : '') + JSON.stringify(values).slice(1, -1));
  }
}

function* jsonPieces(fields: object, lists: Record<string, JsonList>): Generator<string> {
  yield JSON.stringify(fields).slice(0, -1);
  for (const [name, { pieces }] of Object.entries(lists)) {
    yield `,"${name}":[`;
    for (let at = 0; at < pieces.length; at += 256) yield pieces.slice(at, at + 256).join('');
    yield ']';
  }
  yield '}\n';
}
