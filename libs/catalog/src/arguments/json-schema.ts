import { nestsDeeperThan } from '@toolbooth/contracts';
import { z } from 'zod';

const MAX_SCHEMA_CHARS = 50_000;
const MAX_SCHEMA_DEPTH = 32;

/** A caller's JSON Schema, which goes to the provider as it is. */
export const jsonSchema = z.record(z.string(), z.unknown()).superRefine((schema, context) => {
  if (nestsDeeperThan(MAX_SCHEMA_DEPTH, schema)) {
    context.addIssue(`Must be nested at most ${MAX_SCHEMA_DEPTH} levels deep.`);
  } else if (JSON.stringify(schema).length > MAX_SCHEMA_CHARS) {
    context.addIssue(`Must be at most ${MAX_SCHEMA_CHARS} characters as JSON.`);
  }
});
