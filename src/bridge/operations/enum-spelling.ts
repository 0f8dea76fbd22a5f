import * as z from 'zod';
import { isFields } from '../../base/fields.ts';

/** An input with each enumerated value spelt as its schema has it. An unknown one is left for the schema to refuse. */
export function withChoicesSpelt(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodEnum && typeof value === 'string') {
    const given = value.trim().toLowerCase();
    return schema.options.find((choice) => String(choice).toLowerCase() === given) ?? value;
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((each) => withChoicesSpelt(schema.element, each));
  }
  if (schema instanceof z.ZodObject && isFields(value)) {
    const fields = Object.entries(value);
    return Object.fromEntries(fields.map(([name, each]) => [name, withChoicesSpelt(schema.shape[name], each)]));
  }
  if (schema instanceof z.ZodPipe) return withChoicesSpelt(schema.out, withChoicesSpelt(schema.in, value));
  const isWrapper =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodNullable;
  return isWrapper ? withChoicesSpelt(schema.unwrap(), value) : value;
}
