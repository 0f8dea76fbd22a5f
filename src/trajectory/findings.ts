// A survey in words, the same in the terminal and the browser.
import { count } from '../base/text.ts';
import { formatCompact, formatCount, formatDuration, relativeTo } from './format.ts';
import type { Link } from './link.ts';
import type { Failure, Survey } from './survey.ts';

export interface Finding {
  readonly link: Link;
  /** The figure or verdict that it is listed for. */
  readonly lead: string;
  readonly text: string;
  readonly detail?: string;
  readonly tone?: 'bad' | 'good';
  /** The run in which it passed. */
  readonly passed?: Link;
  /** It stands for every patch to this file. */
  readonly file?: string;
}

export interface FindingGroup {
  readonly title: string;
  readonly note?: string;
  readonly findings: readonly Finding[];
}

export const turnWords = ({ turn }: Link) => (turn === undefined ? '' : `turn ${formatCount(turn)}`);

function failureFinding({ link, times, reason, of, passed }: Failure): Finding {
  const verdict = { command: 'no later pass', call: 'failed', turn: 'turn failed' }[of];
  const facts = [
    times > 1 && `failed ${count(times, 'time')}`,
    of === 'command' && link.exitCode !== undefined && `exit ${link.exitCode}`,
    passed?.turn !== undefined && `passed in ${turnWords(passed)}`,
    of !== 'turn' && reason,
  ];
  return {
    link,
    passed,
    lead: passed ? 'passed later' : verdict,
    tone: passed ? 'good' : 'bad',
    text: of === 'turn' ? (reason ?? 'No reason was recorded.') : of === 'call' ? named(link) : link.summary,
    detail: facts.filter(Boolean).join(' · ') || undefined,
  };
}

const named = ({ label, summary }: Link) => (summary ? `${label}: ${summary}` : label);

/** The groups that have something to say, with the trouble first. */
export function findingsOf(survey: Survey, cwd?: string): FindingGroup[] {
  const { failures, failed, repeats, slowest, waits, jumps, compactions, compacted, files } = survey;
  const groups: FindingGroup[] = [
    { title: 'What failed', note: `${count(failed, 'failure')} in all`, findings: failures.map(failureFinding) },
    {
      title: 'Repeated with the same result',
      findings: repeats.map(({ link, times }) => ({ link, lead: count(times, 'time'), text: link.summary })),
    },
    {
      title: 'Slowest tools',
      findings: slowest.map((link) => ({ link, lead: formatDuration(link.durationMs), text: named(link) })),
    },
    {
      title: 'Longest waits for a first token',
      findings: waits.slice(0, 3).map(({ link, ms }) => ({ link, lead: formatDuration(ms), text: link.summary })),
    },
    {
      title: 'Context',
      note: compacted > 0 ? `compacted ${count(compacted, 'time')}` : undefined,
      findings: [
        ...jumps.slice(0, 5).map(({ link, from, to }) => ({
          link,
          lead: `+${formatCompact(to - from)} tokens`,
          text: `to ${formatCompact(to)}, after ${named(link)}`,
        })),
        ...compactions.map((link) => ({ link, lead: 'compacted', text: link.summary })),
      ],
    },
    {
      title: 'Files',
      note: 'known by patch; what commands changed is in each turn’s diff',
      findings: files.map(({ path, link, times }) => ({
        link,
        file: path,
        lead: count(times, 'call'),
        text: relativeTo(cwd, path),
      })),
    },
  ];
  return groups.filter(({ findings }) => findings.length > 0);
}
