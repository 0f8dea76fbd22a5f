import type { Answer, Field, FormOption } from '../../thread/form.ts';
import type * as Wire from './protocol.ts';

export function decodeQuestion({ id, header, question, isSecret, options }: Wire.ToolRequestUserInputQuestion): Field {
  return {
    id,
    title: question || header,
    kind: 'question',
    options: options?.map(({ label, description }) => ({ label, description, value: label })) ?? [],
    required: true,
    secret: isSecret,
  };
}

interface TitledOption {
  const: string;
  title?: string;
}

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: TitledOption[];
  anyOf?: TitledOption[];
}

/** The keywords of all of MCP's kinds of field. */
interface Property extends Choices, Partial<Record<`${'min' | 'max'}${'imum' | 'Length' | 'Items'}`, number>> {
  type?: string;
  title?: string;
  description?: string;
  format?: string;
  default?: Answer;
  items?: Choices;
}

const YES_OR_NO = [
  { label: 'Yes', value: true },
  { label: 'No', value: false },
];

/** The fields of an MCP form, or none when it has one that cannot be filled in here. */
export function decodeFields(schema: unknown): Field[] | undefined {
  const { properties, required } = (schema ?? {}) as { properties?: Record<string, Property>; required?: string[] };
  const fields: Field[] = [];
  for (const [id, property] of Object.entries(properties ?? {})) {
    const options = property.type === 'boolean' ? YES_OR_NO : optionsOf(property.items ?? property);
    const kind = kindOf(property, options);
    if (!kind) return undefined;
    fields.push({
      id,
      title: property.title || id,
      detail: property.description,
      kind,
      options,
      required: required?.includes(id) ?? false,
      initial: property.default ?? undefined,
      min: property.minimum ?? property.minLength ?? property.minItems,
      max: property.maximum ?? property.maxLength ?? property.maxItems,
      format: property.format,
    });
  }
  return fields;
}

function kindOf({ type }: Property, options: FormOption[]): Field['kind'] | undefined {
  if (options.length > 0) return type === 'array' ? 'several' : 'one';
  if (type === 'number' || type === 'integer') return type;
  return type === 'string' ? 'text' : undefined;
}

function optionsOf({ enum: values = [], enumNames, oneOf, anyOf }: Choices): FormOption[] {
  return (
    (oneOf ?? anyOf)?.map((option) => ({ label: option.title ?? option.const, value: option.const })) ??
    values.map((value, index) => ({ label: enumNames?.[index] ?? `${value}`, value }))
  );
}
