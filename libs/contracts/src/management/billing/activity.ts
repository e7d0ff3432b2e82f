import { z } from 'zod';
import { parseExactJson } from '../../exact-json.js';
import { childKeyId } from '../../callers/child-keys.js';
import { usdOutput } from '../../money/usd-json.js';
import { defineManagement, defineManagementList } from '../declaration.js';
import { inOrganization, order, paging, plainText, resourceId, timestamp } from '../fields.js';
import { billingMode, callFilters, moment } from './filters.js';

const status = z.enum(['completed', 'failed', 'cancelled', 'refused']);
// `billing` of release 0.1.0 answers without the fields that have a default.
const name = z.string().nullable().default(null);
/** An object, which comes over the bus as JSON text where MessagePack would change it. */
const storedJson = z
  .unknown()
  .default(null)
  .overwrite((value) => (typeof value === 'string' ? parseExactJson(value) : value));

const record = z.object({
  id: z.string(),
  created_at: timestamp,
  tool: z.string(),
  provider: z.string().nullable(),
  served_by: z.string().nullable(),
  status,
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  billing_mode: billingMode.nullable().describe('Null for a refused call.'),
  cost: usdOutput,
  charged: usdOutput,
  cached: z.boolean(),
  latency_ms: z.int(),
  attempts: z.array(
    z.object({
      provider: z.string(),
      is_byok: z.boolean(),
      outcome: z.string().describe('`ok`, or the kind of failure.'),
      started_ms: z.number().describe('Since the call began.'),
      latency_ms: z.number(),
      http_status: z.int().nullable(),
    }),
  ),
  source: z.string().nullable(),
  key_id: z.string().nullable(),
  app_id: z.string().nullable(),
  user_id: z.string().nullable(),
  project_id: z.string(),
  user: z
    .string()
    .nullable()
    .default(null)
    .describe('The caller’s own word, or for a trust the verified subject.'),
  tags: z.array(z.string()).default([]),
  count: z
    .int()
    .default(1)
    .describe('1, unless the record stands for a flood of refused calls. `tool` is `*` if theirs differ.'),
  project_name: name,
  key_name: name,
  app_name: name,
  user_email: name.describe('Of `user_id`. An API key is not told.'),
  child_key_id: z.string().nullable().default(null).describe('Set if a child of `key_id` made the call.'),
  trust_id: z.string().nullable().default(null),
  trust_name: name,
});

const recordInFull = record.extend({
  arguments: storedJson.describe('Null unless the organization keeps arguments with its activity.'),
  result: storedJson.describe('Null unless it keeps results too, and the caller’s rules allow this one.'),
  too_large: z
    .array(z.enum(['arguments', 'result']))
    .default([])
    .describe('What was too large to keep.'),
});

const activityQuery = {
  id: plainText(200).optional().describe('The `id` of one call.'),
  from: moment.optional().describe('A UTC date, or a time in ISO 8601.'),
  to: moment.optional().describe('A UTC date, which is included, or a time in ISO 8601.'),
  status: status.optional(),
  child_key_id: childKeyId.optional(),
  refused: z.stringbool().default(true).describe('`false` leaves out refused calls.'),
  ...callFilters,
  ...paging,
};

export const getGeneration = defineManagement({
  name: 'billing.generations.get',
  summary: 'Get the record of one call of this project',
  method: 'GET',
  path: '/v1/generation',
  permission: 'spender',
  input: z.object({ id: plainText(200).describe('The `id` of a call’s answer.') }),
  output: recordInFull,
});

export const listActivity = defineManagementList({
  name: 'billing.activity.list',
  summary: 'List this project’s calls, newest first',
  path: '/v1/activity',
  permission: 'spender',
  input: z.object(activityQuery),
  output: record,
  csv: true,
});

export const listOrganizationActivity = defineManagementList({
  name: 'billing.organization_activity.list',
  summary: 'List an organization’s calls, newest first',
  path: '/v1/organizations/:organization_id/activity',
  permission: 'member',
  input: inOrganization.extend({ project_id: resourceId.optional(), ...activityQuery }),
  output: record,
  csv: true,
});

export const getOrganizationGeneration = defineManagement({
  name: 'billing.organization_activity.get',
  summary: 'Get the record of one call',
  method: 'GET',
  path: '/v1/organizations/:organization_id/activity/:id',
  permission: 'member',
  input: inOrganization.extend({ id: plainText(200) }),
  output: recordInFull,
});

export const listAllActivity = defineManagementList({
  name: 'billing.operator_activity.list',
  summary: 'List or follow the calls of every organization',
  path: '/v1/admin/activity',
  permission: 'operator',
  input: z.object({
    order,
    organization_id: resourceId.optional(),
    project_id: resourceId.optional(),
    ...activityQuery,
  }),
  output: record.extend({ organization_id: z.string(), organization_name: name }),
  csv: true,
});

const choices = z.array(z.string());

export const getActivityChoices = defineManagement({
  name: 'billing.organization_activity.choices',
  summary: 'Get the values that an organization’s activity can be filtered by',
  method: 'GET',
  path: '/v1/organizations/:organization_id/activity-choices',
  permission: 'member',
  input: inOrganization.extend({
    project_id: resourceId.optional(),
    from: activityQuery.from,
    to: activityQuery.to,
  }),
  output: z
    .object({ tools: choices, providers: choices, sources: choices, users: choices, tags: choices })
    .describe('The 200 most used of each, in alphabetical order.'),
});
