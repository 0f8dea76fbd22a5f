import type { Tokens } from '../thread/model.ts';
import { formatCount, formatDuration, formatMoment, sectionTitle } from './format.ts';
import type { Section, TrajectoryRecord } from './model.ts';
import { type Part, partsOf } from './parts.ts';
import { throughputOf, tokenBuckets } from './stats.ts';

export interface Fact {
  readonly label: string;
  readonly value: string;
}

export interface Inspection {
  readonly facts: readonly Fact[];
  readonly parts: readonly Part[];
}

const UNFINISHED = 'no end was recorded';

const recorded = (facts: Record<string, string | false | undefined>): Fact[] =>
  Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));

function tokenFacts(label: string, tokens: Tokens | undefined): Fact[] {
  const buckets = tokens ? [{ label, tokens: tokens.total }, ...tokenBuckets(tokens)] : [];
  return buckets.map((bucket) => ({ label: bucket.label, value: formatCount(bucket.tokens) }));
}

export function inspect(record: TrajectoryRecord, section: Section): Inspection {
  const { item, step } = record;
  const request = record.parentId ? undefined : section.requests[(step ?? 0) - 1];
  const isFirst = !section.partial && section.records.find((each) => each.step)?.id === record.id;
  const throughput = request && throughputOf(section, step);
  const facts = recorded({
    Kind: record.kind,
    State:
      record.state === 'unfinished' || (item.state === 'running' && section.unfinished) ? UNFINISHED : record.state,
    Retried: record.retried && 'yes',
    'Exit code': item.kind === 'command' && item.exitCode?.toString(),
    In: (section.between || section.number !== undefined) && sectionTitle(section),
    Request: formatCount(request?.number),
    Model: request?.model,
    Started: formatMoment(record.startedAt),
    Ended: record.completedAt !== record.startedAt && formatMoment(record.completedAt),
    Duration: formatDuration(record.durationMs),
    "Turn's first token": isFirst && formatDuration(section.timeToFirstTokenMs),
    Throughput: throughput !== undefined && `${throughput.toFixed(1)} tokens/s`,
    Folder: item.kind === 'command' && item.cwd,
    From: item.kind === 'context' && item.author,
    Subagents: record.threadIds?.join(', '),
    Pictures: formatCount(item.pictures?.length),
    'Called by': record.parentId && `${record.parentId} (by position)`,
    'Call id': record.callId,
    Id: record.id !== record.callId && record.id,
    Text: item.clipped && 'cut short; the raw record has all of it',
  });
  return { facts: [...facts, ...tokenFacts('Request tokens', request?.tokens)], parts: partsOf(item) };
}

export function inspectSection(section: Section): Inspection {
  const { partial, error } = section;
  const facts = recorded({
    State: section.unfinished ? UNFINISHED : section.endsLater ? 'ends after what is loaded' : section.state,
    Origin: section.inherited && 'inherited from the parent thread',
    'Rolled back': section.rolledBack && 'yes',
    Loaded: partial && 'only its end',
    Model: section.model,
    Started: formatMoment(section.startedAt),
    Duration: formatDuration(section.durationMs),
    'First token': formatDuration(section.timeToFirstTokenMs),
    Retries: formatCount(section.retries),
    [partial ? 'Loaded requests' : 'Requests']: section.requests.length > 0 && formatCount(section.requests.length),
    [partial ? 'Loaded records' : 'Records']: formatCount(section.records.length),
    Id: section.id,
  });
  return {
    facts: [...facts, ...tokenFacts(partial ? 'Loaded tokens' : 'Tokens', section.tokens)],
    parts: error ? [{ title: 'Error', form: 'text', text: error }] : [],
  };
}
