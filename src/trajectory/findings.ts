// A survey in words, the same in the terminal and the browser.
import { count } from '../base/text.ts';
import { formatCompact, formatCount, formatDuration, relativeTo, withoutFolder } from './format.ts';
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

/** How many of the first groups tell of trouble, and so come before the totals. */
export const troubleGroups = ({ failures, unfinished }: Partial<Survey> = {}) =>
  [failures, unfinished].filter((list) => list?.length).length;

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
  const { failures, failed, unfinished, repeats, slowest, waits, jumps, compactions, compacted, files } = survey;
  const groups: FindingGroup[] = [
    { title: 'What failed', note: `${count(failed, 'failure')} in all`, findings: failures.map(failureFinding) },
    {
      title: 'Unfinished',
      note: 'not counted as failures',
      findings: unfinished.map(({ link, of }) => ({
        link,
        lead: of === 'turn' ? 'no turn end' : 'left running',
        text: of === 'turn' ? `after ${named(link)}` : link.summary,
      })),
    },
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
  const shortened = (finding: Finding) => ({ ...finding, text: withoutFolder(cwd, finding.text) });
  return groups.flatMap((group) =>
    group.findings.length > 0 ? { ...group, findings: group.findings.map(shortened) } : [],
  );
}
