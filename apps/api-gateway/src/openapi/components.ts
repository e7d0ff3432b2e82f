import {
  cachePreferences,
  type JsonSchema,
  routingPreferences,
  statusOfCode,
  timestamp,
} from '@toolbooth/contracts';
import { z } from 'zod';
import { jobStatus } from '../tools-style/queries.js';
import { json, jsonSchemaOf } from './parts.js';

const anyObject = z.record(z.string(), z.unknown());
const ids = z.array(z.string());
const dollars = z.number().describe('An amount in USD.');
const usage = z.object({ cost: dollars, charged: dollars, is_byok: z.boolean() });
const error = z.object({
  message: z.string(),
  type: z.string(),
  code: z.enum(Object.keys(statusOfCode)),
  param: z.string().nullable(),
});
const served = {
  id: z.string().describe('The generation id.'),
  tool: z.string(),
  provider: z.string().describe('The platform id on credits, else the provider of the own key.'),
  served_by: z.string().optional().describe('The upstream of a call on credits.'),
};

const runError = z.object({
  code: z.string(),
  message: z.string(),
  http_status: z.int(),
  retryable: z.boolean(),
  retry_after_ms: z.number().optional(),
});
const runMeta = z.object({
  request_id: z.string(),
  duration_ms: z.number().optional(),
  provider: z.string().optional(),
  cached: z.boolean().optional(),
  usage: usage.optional(),
});
const runJob = z.object({
  status: z.enum(['pending', 'processing', 'completed', 'failed']),
  job_id: z.string(),
  request_id: z.string(),
  poll_url: z.string(),
  estimated_seconds: z.number().nullable(),
});
const runProvider = z.object({
  name: z.string(),
  description: z.string(),
  cost_per_call: dollars,
  enabled: z.boolean(),
  is_default: z.boolean(),
  features: ids,
});
const useCaseName = z.object({ slug: z.string(), name: z.string() });

/** The shapes that the hand-written routes share. */
const schemas = {
  Error: z.object({ error }),
  Routing: z.union([routingPreferences, z.string().describe('Use this provider alone.')]),
  Cache: cachePreferences,
  Result: z.object({ ...served, cached: z.boolean().optional(), result: anyObject, usage }),
  Job: z.object({
    ...served,
    object: z.literal('tool.job'),
    status: jobStatus,
    created_at: timestamp,
    ended_at: timestamp.optional(),
    poll_after_ms: z.int().optional(),
    progress: z.object({ done: z.number(), total: z.number().optional() }).optional(),
    result: anyObject.optional(),
    error: error.optional(),
    usage: usage.optional(),
  }),
  Tool: z.object({
    id: z.string(),
    name: z.string(),
    title: z.string(),
    description: z.string(),
    input_schema: anyObject,
    output_schema: anyObject,
    example: anyObject.optional(),
    use_cases: ids,
    is_job: z.boolean(),
    read_only: z.boolean(),
    providers: ids,
    available_providers: ids.describe('Those that can serve this caller, on credits or an own key.'),
    cost_per_call: z.record(z.string(), dollars).describe('Each provider’s list price for a usual call.'),
  }),
  RunError: z.object({ success: z.literal(false), error: runError, meta: runMeta }),
  RunMeta: runMeta,
  RunResult: z.object({ success: z.literal(true), tool: z.string(), data: anyObject, meta: runMeta }),
  RunJob: runJob.extend({ meta: z.object({ tool: z.string(), provider: z.string() }) }),
  RunStatus: runJob.extend({
    output: anyObject.nullable(),
    error: runError.nullable(),
    execution_ms: z.number().nullable(),
    created_at: timestamp,
    completed_at: timestamp.nullable(),
  }),
  RunToolList: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      input_schema: anyObject,
      providers: z.array(z.object({ name: z.string(), enabled: z.boolean(), costPerCall: dollars })),
    }),
  ),
  RunToolDetail: z.object({
    name: z.string(),
    display_name: z.string(),
    description: z.string(),
    use_cases: z.array(useCaseName),
    tags: ids,
    execution_mode: z.enum(['sync', 'async']),
    estimated_seconds: z.number().nullable(),
    providers: z.array(runProvider),
  }),
  RunToolSchemas: z.object({
    name: z.string(),
    description: z.string(),
    input_schema: anyObject,
    output_schema: anyObject,
  }),
  RunComparison: z.object({
    tool: z.string(),
    display_name: z.string(),
    providers: z.array(runProvider.extend({ supported_options: anyObject.nullable() })),
  }),
  RunToolUseCases: z.array(useCaseName),
  RunUseCases: z.array(useCaseName.extend({ description: z.string(), tool_count: z.int() })),
};

export type ComponentName = keyof typeof schemas;

export function ref(name: ComponentName): JsonSchema {
  return { $ref: `#/components/schemas/${name}` };
}

export const failures = {
  default: json(ref('Error'), 'A refusal or a fault. The message says what to do next.'),
};

export const components = {
  schemas: Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [name, jsonSchemaOf(schema, 'input')]),
  ),
  securitySchemes: {
    bearer: { type: 'http', scheme: 'bearer', description: 'An API key, or the admin token.' },
    apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
  },
};
