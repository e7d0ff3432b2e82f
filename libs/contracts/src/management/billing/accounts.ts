import { z } from 'zod';
import { limitResets } from '../../callers/caller.js';
import { usdInput, usdOutput } from '../../money/usd-json.js';
import { defineManagement, defineManagementList } from '../declaration.js';
import { inOrganization, paging, plainText, timestamp } from '../fields.js';

const credits = z.object({
  total_credits: usdOutput.describe('All grants and purchases, less refunds and disputes, in USD.'),
  total_usage: usdOutput.describe('All charges, in USD.'),
  balance: usdOutput.describe('`total_credits` minus `total_usage`.'),
  held: usdOutput.describe('The part of the balance that calls in progress hold.'),
});

const account = z.object({
  organization_id: z.string(),
  plan: z.string(),
  ...credits.shape,
  monthly_budget: usdOutput.nullable(),
  monthly_usage: usdOutput.describe('The charges of this UTC month.'),
  byok_allowance: usdOutput,
  byok_usage: usdOutput.describe('The list price of this UTC month’s calls on own keys.'),
  month_resets_at: timestamp,
  low_balance_threshold: usdOutput.describe('A balance that falls below this sends a notice. 0 sends none.'),
  max_calls_in_flight: z.int(),
  requests_per_minute: z.int().describe('The plan’s rate for each key.'),
  purchases_enabled: z.boolean().describe('Whether this organization can buy credits through Stripe.'),
});

export const getCredits = defineManagement({
  name: 'billing.credits.get',
  summary: 'Get the balance',
  method: 'GET',
  path: '/v1/credits',
  permission: 'spender',
  openToApps: true,
  input: z.object({}),
  output: credits,
});

export const getCurrentKey = defineManagement({
  name: 'billing.key.get',
  summary: 'Get the calling key’s plan and limit',
  method: 'GET',
  path: '/v1/key',
  permission: 'spender',
  openToApps: true,
  input: z.object({}),
  output: z.object({
    label: z.string(),
    plan: z.string(),
    project_id: z.string(),
    limit: usdOutput.nullable().describe('For a child key its own, or else its parent’s.'),
    limit_remaining: usdOutput
      .nullable()
      .describe('After calls in progress. A child key has no more than its parent.'),
    limit_reset: z.enum(limitResets).nullable(),
    limit_resets_at: timestamp.nullable(),
  }),
});

export const getAccount = defineManagement({
  name: 'billing.accounts.get',
  summary: 'Get an organization’s plan, balance, budget and allowance',
  method: 'GET',
  path: '/v1/organizations/:organization_id/account',
  permission: 'member',
  input: inOrganization,
  output: account,
});

export const setLowBalanceThreshold = defineManagement({
  name: 'billing.accounts.set_threshold',
  summary: 'Choose the balance below which a notice is sent',
  method: 'PATCH',
  path: '/v1/organizations/:organization_id/account',
  permission: 'admin',
  input: inOrganization.extend({ low_balance_threshold: usdInput }),
  output: account,
});

export const updateAccount = defineManagement({
  name: 'billing.accounts.update',
  summary: 'Set an organization’s plan, allowance, budget or calls in flight',
  method: 'PATCH',
  path: '/v1/admin/organizations/:organization_id',
  permission: 'operator',
  input: inOrganization.extend({
    plan: plainText(64).optional(),
    byok_allowance: usdInput.nullish().describe('USD a month. Null goes back to the plan’s.'),
    monthly_budget: usdInput.nullish().describe('USD a month. Null removes the budget.'),
    max_calls_in_flight: z.int().min(1).max(1_000_000).nullish().describe('Null goes back to 1,000.'),
  }),
  output: account,
});

export const listAccounts = defineManagementList({
  name: 'billing.accounts.list',
  summary: 'List every organization’s account',
  path: '/v1/admin/accounts',
  permission: 'operator',
  input: z.object(paging),
  output: account,
  csv: true,
});

export const listPlans = defineManagementList({
  name: 'billing.plans.list',
  summary: 'List the plans',
  path: '/v1/admin/plans',
  permission: 'operator',
  input: z.object({}),
  output: z.object({
    id: z.string(),
    tools: z.boolean(),
    own_keys: z.boolean(),
    requests_per_minute: z.int(),
    byok_allowance: usdOutput,
  }),
});

const spentByPeriod = z.object({ daily: usdOutput, weekly: usdOutput, monthly: usdOutput, total: usdOutput });

export const listSpending = defineManagementList({
  name: 'billing.spending.list',
  summary: 'List what each key, app, trust, member and project has spent in the periods that limits count',
  path: '/v1/organizations/:organization_id/spending',
  permission: 'member',
  input: inOrganization.extend(paging),
  output: z.object({
    kind: z.enum(['key', 'app', 'trust', 'member', 'project']),
    id: z.string(),
    charged: spentByPeriod,
    byok_cost: spentByPeriod.describe('Counts too where a limit has `include_byok`.'),
    held: usdOutput,
  }),
});

export const verifyLedger = defineManagement({
  name: 'billing.ledger.verify',
  summary: 'Recompute every balance from its entries',
  method: 'GET',
  path: '/v1/admin/ledger/verify',
  permission: 'operator',
  input: z.object({}),
  output: z.object({ ok: z.boolean(), open_holds: z.int(), problems: z.array(z.string()) }),
});
