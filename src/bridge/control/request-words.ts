// A request as a caller outside sees it, and that caller's words as a reply.
import { CodexyError } from '../../base/errors.ts';
import { requestOf } from '../../thread/activity.ts';
import { type Answer, type Field, problemOf, readAnswer } from '../../thread/form.ts';
import type { Approval, Decision, Reply } from '../../thread/model.ts';
import type { OpenRequest } from './requests.ts';

const WORDS: Record<Decision, string> = {
  once: 'accept',
  session: 'accept-session',
  prefix: 'accept-prefix',
  decline: 'decline',
  cancel: 'cancel',
};

const fieldsOf = ({ subject }: Approval) => (subject.kind === 'form' ? subject.fields : []);

/** A lone question is answered by one of its options, and a longer form by `accept` with its answers. */
function choicesOf(approval: Approval): string[] {
  const [only, another] = fieldsOf(approval);
  const options = another ? [WORDS.once] : (only?.options.map(({ label }) => label) ?? []);
  return [...options, ...approval.decisions.map((decision) => WORDS[decision])];
}

/** All that would be allowed, which the summary may not hold. */
function detailOf({ subject }: Approval): string {
  switch (subject.kind) {
    case 'command':
      return [
        subject.cwd && `in ${subject.cwd}`,
        ...subject.grants.map((grant) => `with ${grant}`),
        subject.prefix && `${WORDS.prefix} always allows what begins with: ${subject.prefix}`,
      ]
        .filter(Boolean)
        .join('\n');
    case 'patch':
      return subject.changes.map(({ path, diff }) => `${path}\n${diff}`).join('\n');
    case 'tool':
      return `${subject.server}: ${subject.input}`;
    case 'form':
      return subject.link ?? '';
    case 'access':
      return '';
  }
}

export const presentRequest = ({ id, approval }: OpenRequest) => ({
  id,
  threadId: approval.threadId,
  kind: approval.subject.kind === 'form' ? ('question' as const) : approval.subject.kind,
  summary: requestOf(approval),
  choices: choicesOf(approval),
  reason: approval.reason ?? null,
  detail: detailOf(approval) || null,
  fields: fieldsOf(approval).map(({ id, title, required, options }) => ({
    id,
    title,
    required,
    options: options.map(({ label }) => label),
  })),
});

type Given = Readonly<Record<string, Answer>>;

export function replyOf(approval: Approval, said: string, answers: Given = {}): Reply {
  const word = said.trim().toLowerCase();
  const decision = approval.decisions.find((one) => WORDS[one] === word);
  if (decision) return decision;
  const fields = fieldsOf(approval);
  const [only, another] = fields;
  if (only && word === WORDS.once && (another || only.id in answers)) return fillIn(fields, answers);
  if (only && !another) return fillIn(fields, { [only.id]: said });
  const problem = `${JSON.stringify(said)} is no answer to that request.`;
  throw new CodexyError('usage', problem, `Choose one of: ${choicesOf(approval).join(', ')}.`);
}

function fillIn(fields: readonly Field[], given: Given): Reply {
  const ids = fields.map(({ id }) => id);
  const stray = Object.keys(given).find((id) => !ids.includes(id));
  if (stray) throw new CodexyError('usage', `The request has no field ${stray}.`, `It has ${ids.join(', ')}.`);
  return Object.fromEntries(
    fields.map((field) => {
      const answer = given[field.id] === undefined ? field.initial : answerOf(field, given[field.id] ?? '');
      const problem = problemOf(field, answer);
      if (problem) throw new CodexyError('usage', `${field.id} (${field.title}):`, problem);
      return [field.id, answer];
    }),
  );
}

function answerOf(field: Field, given: Answer): Answer | undefined {
  const { kind, options, id } = field;
  if (kind === 'text' || kind === 'number' || kind === 'integer') return readAnswer(field, `${given}`);
  const values = [given].flat().map((said) => {
    const isSaid = (name: unknown) => `${name}`.toLowerCase() === `${said}`.trim().toLowerCase();
    const option = options.find(({ label, value }) => isSaid(label) || isSaid(value));
    // The model's own questions take any words.
    if (option || (kind === 'question' && `${said}`.trim())) return option?.value ?? `${said}`;
    const remedy = `Choose one of: ${options.map(({ label }) => label).join(', ')}.`;
    throw new CodexyError('usage', `${JSON.stringify(said)} is no option of ${id}.`, remedy);
  });
  return kind === 'one' ? values[0] : values.map(String);
}
