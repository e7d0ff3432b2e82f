import { z } from 'zod';
import { usdOutput } from '../../money/usd-json.js';
import { defineManagement, defineManagementList } from '../declaration.js';
import { inOrganization, paging, plainText, resourceId, timestamp } from '../fields.js';
import { billingMode, callFilters, moment } from './filters.js';

const status = z.enum(['completed', 'failed', 'cancelled']);

const record = z.object({
  id: z.string(),
  created_at: timestamp,
  tool: z.string(),
  provider: z.string().nullable(),
  served_by: z.string().nullable(),
  status,
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  billing_mode: billingMode,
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
});

const recordInFull = record.extend({
  arguments: z.unknown().describe('Null unless the organization keeps arguments with its activity.'),
});

const activityQuery = {
  from: moment.optional().describe('A UTC date, or a time in ISO 8601.'),
  to: moment.optional().describe('A UTC date, which is included, or a time in ISO 8601.'),
  status: status.optional(),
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
