import type { JsonSchema } from '@toolbooth/contracts';
import { z } from 'zod';
import type { ToolDefinition } from './define-tool.js';

export function inputJsonSchema(tool: ToolDefinition): JsonSchema {
  return tool.imported?.inputSchema ?? toPortableSchema(tool.input, 'input');
}

export function outputJsonSchema(tool: ToolDefinition): JsonSchema {
  return tool.imported?.outputSchema ?? toPortableSchema(tool.output, 'output');
}

/** One keyword that a model's API refuses fails the whole request, so those that say nothing are left out. */
function toPortableSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...portable } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }) {
      delete jsonSchema.propertyNames;
      // Without it, a client that cached a result's schema keeps working when the result gains a field.
      delete jsonSchema.additionalProperties;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return JSON.parse(JSON.stringify(portable)) as JsonSchema;
}
