// Questions for a person: the model's own, or the form of an MCP server.

export interface FormOption {
  readonly label: string;
  readonly description?: string;
  readonly value: string | boolean;
}

export type Answer = string | number | boolean | readonly string[];
/** By field id. A field that was left empty is missing. */
export type Answers = Readonly<Record<string, Answer | undefined>>;

/** Marks the text that goes with a chosen option, in the form that the model knows. */
export const NOTE = 'user_note: ';

export interface Field {
  readonly id: string;
  readonly title: string;
  readonly detail?: string;
  /** A `question` is answered by a list: an option, an option and a note, or the person's own words. */
  readonly kind: 'text' | 'number' | 'integer' | 'one' | 'several' | 'question';
  readonly options: readonly FormOption[];
  readonly required: boolean;
  readonly secret?: boolean;
  readonly initial?: Answer;
  /** They bound a number, the length of a text, or how many options are chosen. */
  readonly min?: number;
  readonly max?: number;
  readonly format?: string;
}

export interface Form {
  readonly kind: 'form';
  /** The MCP server that asks. Without one, the model does. */
  readonly server?: string;
  readonly message: string;
  /** A page where the person is to do something. */
  readonly link?: string;
  readonly fields: readonly Field[];
}

const isDate = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
const TIME = /^T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

const FORMATS: Record<string, { name: string; fits(text: string): boolean }> = {
  email: { name: 'an email address', fits: (text) => /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(text) },
  uri: { name: 'an address such as https://example.com', fits: (text) => !/\s/.test(text) && URL.canParse(text) },
  date: { name: 'a date such as 2026-01-31', fits: isDate },
  'date-time': {
    name: 'a time such as 2026-01-31T09:00:00Z',
    fits: (text) => isDate(text.slice(0, 10)) && TIME.test(text.slice(10)),
  },
};

/** What a field takes, in words. Empty where it takes anything. */
export function ruleOf({ kind, min, max, format = '' }: Field): string {
  const upTo = max === undefined ? '' : `at most ${max}`;
  const range = min === undefined ? upTo : max === undefined ? `at least ${min}` : `${min} to ${max}`;
  const parts = {
    text: [FORMATS[format]?.name, range && `${range} characters`],
    number: ['a number', range],
    integer: ['a whole number', range],
    several: [range && `${range} of these`],
    one: [],
    question: [],
  }[kind];
  return parts.filter(Boolean).join(', ');
}

/** What was typed, as the field's kind of value. */
export function readAnswer({ kind, format }: Field, text: string): Answer | undefined {
  if (!text.trim()) return undefined;
  if (kind === 'text') return format ? text.trim() : text;
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : Number.NaN;
}

/** Why the field cannot take this answer, if it cannot. */
export function problemOf(field: Field, answer: Answer | undefined): string | undefined {
  if (answer === undefined) return field.required ? 'This needs an answer.' : undefined;
  if (typeof answer === 'boolean') return undefined;
  const { kind, min = -Infinity, max = Infinity, format = '' } = field;
  const size = typeof answer === 'number' ? answer : [...answer].length;
  const isWellFormed =
    kind === 'integer'
      ? Number.isSafeInteger(size)
      : Number.isFinite(size) && (FORMATS[format]?.fits(`${answer}`) ?? true);
  return isWellFormed && size >= min && size <= max ? undefined : `This needs ${ruleOf(field)}.`;
}

/** An answer as a person reads it. A secret one is not given away. */
export function describeAnswer({ options, secret }: Field, answer: Answer | undefined): string {
  if (answer === undefined) return '(no answer)';
  if (secret) return '(hidden)';
  const label = (value: unknown) => options.find((option) => option.value === value)?.label ?? `${value}`;
  return [answer]
    .flat()
    .map((value) => label(value).replace(new RegExp(`^${NOTE}`), 'note: '))
    .join(', ');
}
