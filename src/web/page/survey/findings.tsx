import { type Finding, type FindingGroup, findingsOf, troubleGroups, turnWords } from '../../../trajectory/findings.ts';
import { formatCount } from '../../../trajectory/format.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { Summary, Trajectory } from '../../../trajectory/model.ts';
import type { Survey } from '../../../trajectory/survey.ts';
import { Facts } from '../inspector/facts.tsx';
import type { Running } from '../use-pass.tsx';

interface FindingsProps {
  readonly trajectory: Trajectory;
  readonly survey: Running<Survey>;
  /** Lists the files, in place of the trouble and the statistics. */
  readonly ofFiles: boolean;
  onOpen(link: Link): void;
  onFile(path: string): void;
}

export function Findings({ trajectory: { thread, summary }, survey, ofFiles, onOpen, onFile }: FindingsProps) {
  const all = survey.data.overview ? findingsOf(survey.data as Survey, thread.cwd) : [];
  const groups = all.filter(({ findings }) => findings.some(({ file }) => file) === ofFiles);
  const isWhole = survey.progress === 1 && !survey.problem;
  const leading = troubleGroups(survey.data);
  const group = ({ title, note, findings }: FindingGroup) => (
    <section key={title} aria-label={title}>
      <h2>
        {title} <span className="muted">{note}</span>
      </h2>
      {findings.map((finding, index) => (
        <Row key={index} finding={finding} onOpen={onOpen} onFile={onFile} />
      ))}
    </section>
  );
  return (
    <div className="findings">
      {!isWhole && <p className="muted">This covers only the part of the thread that has been read.</p>}
      {isWhole && !ofFiles && survey.data.failed === 0 && <p className="finding-none">No failure is recorded.</p>}
      {isWhole && ofFiles && groups.length === 0 && <p className="muted">No patch names a file.</p>}
      {groups.slice(0, leading).map(group)}
      {!ofFiles && summary && <Statistics summary={summary} />}
      {groups.slice(leading).map(group)}
      {ofFiles && (
        <p className="muted">Choose a file for its calls. For a turn’s diff, select the turn in the ledger.</p>
      )}
    </div>
  );
}

function Row({ finding, onOpen, onFile }: { finding: Finding } & Pick<FindingsProps, 'onOpen' | 'onFile'>) {
  const { link, lead, text, detail, tone, passed, file } = finding;
  return (
    <div className="finding">
      <button type="button" className="finding-row" onClick={() => (file ? onFile(file) : onOpen(link))}>
        <b data-tone={tone}>{lead}</b>
        <span className="finding-text">{text}</span>
        <span className="muted">{turnWords(link)}</span>
        {detail && <span className="finding-detail muted">{detail}</span>}
      </button>
      {passed && (
        <button type="button" onClick={() => onOpen(passed)}>
          See the pass
        </button>
      )}
    </div>
  );
}

function Statistics({ summary }: { summary: Summary }) {
  const counts = {
    Turns: summary.turns,
    Prompts: summary.userMessages,
    Answers: summary.assistantMessages,
    'Tool calls': summary.toolCalls,
    Tokens: summary.tokens?.total,
  };
  const facts = Object.entries(counts).flatMap(([label, value]) =>
    value === undefined ? [] : { label, value: formatCount(value) },
  );
  return (
    <section aria-label="Statistics">
      <h2>Statistics</h2>
      <Facts facts={facts} tokens={summary.tokens} />
    </section>
  );
}
