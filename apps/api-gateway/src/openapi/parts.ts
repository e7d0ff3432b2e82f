import type { JsonSchema } from '@toolbooth/contracts';
import { z } from 'zod';

export interface Endpoint {
  method: string;
  /** With parameters written as `:name`. */
  path: string;
  /** An OpenAPI operation object. */
  operation: object;
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...jsonSchema } = z.toJSONSchema(schema, { io, unrepresentable: 'any' }) as JsonSchema;
  return jsonSchema;
}

export function objectOf(properties: Record<string, JsonSchema>, optional: string[] = []): JsonSchema {
  return {
    type: 'object',
    properties,
    required: Object.keys(properties).filter((name) => !optional.includes(name)),
  };
}

export function json(schema: JsonSchema, description = 'Success.'): { description: string; content: object } {
  return { description, content: { 'application/json': { schema } } };
}

export function jsonBody(schema: JsonSchema, example?: unknown): object {
  return { required: true, content: { 'application/json': { schema, example } } };
}

export function parametersOf(
  place: 'path' | 'query' | 'header',
  { properties = {}, required = [] }: JsonSchema,
): object[] {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: place === 'path' || required.includes(name),
    description: schema.description,
    schema,
  }));
}

export function pathParameter(name: string): object[] {
  return parametersOf('path', objectOf({ [name]: { type: 'string' } }));
}

export const idempotencyHeader = parametersOf('header', {
  properties: {
    'Idempotency-Key': {
      type: 'string',
      maxLength: 255,
      description: 'A repeat within 24 hours gets the first answer, and changes and costs nothing more.',
    },
  },
});
