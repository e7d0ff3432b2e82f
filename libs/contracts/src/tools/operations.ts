import { z } from 'zod';
import { defineEvent, defineOperation, defineSharedOperation, type Operation } from '../bus/operation.js';
import type { Spender } from '../callers/caller.js';
import type { StartedJob } from '../jobs/operations.js';
import type { JsonText } from '../json-text.js';
import type { Usage } from '../ledger/operations.js';
import type { CallLabels } from './call-labels.js';
import type { ToolDescriptor } from './descriptor.js';

const providerIds = z.array(z.string().trim().toLowerCase().max(64)).max(64);

export const routingPreferences = z.strictObject({
  order: providerIds.nullish().describe('Providers to try first, in this order.'),
  only: providerIds.nullish().describe('Use no provider but these. The platform id means credits.'),
  ignore: providerIds.nullish().describe('Never use these providers. The platform id means credits.'),
  allow_fallbacks: z
    .boolean()
    .nullish()
    .describe('With false, try only what `order` names, or the first route.'),
  sort: z.enum(['price', 'latency']).nullish().describe('Order own keys, and credits, by this measure.'),
});
export type RoutingPreferences = z.output<typeof routingPreferences>;

export const cachePreferences = z.strictObject({
  max_age: z.number().min(0).describe('Accept a free, earlier result that is at most this many seconds old.'),
});

/** The gateway replica that waits for a result, and its own number for the request. */
export interface Recipient {
  gatewayId: string;
  requestId: number;
}

/** Answers true once that gateway has set aside memory for a large result, or false at the deadline. */
export function reserveMemoryAt(
  gatewayId: string,
): Operation<{ requestId: number; bytes: number; deadline: number }, boolean> {
  return { subject: `gateway.memory.reserve.${gatewayId}` };
}

export interface ToolCall {
  generationId: string;
  /** When the call must have ended, in epoch milliseconds. */
  deadline: number;
  spender: Spender;
  tool: string;
  /** As the caller sent them. The router reads them leniently, and validates. */
  arguments: unknown;
  provider?: RoutingPreferences;
  cache?: z.output<typeof cachePreferences>;
  idempotencyKey?: string;
  /** Runs any tool as a job. */
  asJob?: boolean;
  /** Set by an entrance that cannot wait for a person: a call that needs approval is refused. */
  refuseApproval?: true;
  /** The caller's `X-Title`, for activity. */
  source: string | null;
  labels?: CallLabels;
  /** Without one, a result of any size comes as a string. */
  recipient?: Recipient;
}

export interface ToolResult {
  kind: 'result';
  /** On a replay, the id of the first call. */
  generationId: string;
  /** The platform id on credits, else the provider of the own key. */
  provider: string;
  /** The upstream of a call on credits. */
  servedBy: string | null;
  /** A JSON object, serialized once by the router for gateways to splice into their answers. */
  resultJson: JsonText;
  usage: Usage;
  cached: boolean;
  replayed: boolean;
}

export type CallAnswer = ToolResult | StartedJob;

/** How long after a call's deadline its hold lasts, and a gateway waits, so that it can still be settled. */
export const SETTLEMENT_GRACE_MS = 4_000;

/** Time for an answer to travel back, which whoever asks adds to the deadline that it passes on. */
export const TRANSIT_MS = 500;

/** Null, with nothing done, if the spender came `withoutRuleText` and this router does not know its rules. */
export const callTool = defineSharedOperation<ToolCall, CallAnswer | null>('router.tools.call');

export interface ToolCatalog {
  /** Changes whenever a descriptor does. */
  version: string;
  /** Left out when the asker already has this version. */
  tools?: ToolDescriptor[];
}

export const describeTools = defineOperation<{ knownVersion?: string }, ToolCatalog>('router.tools.describe');

/** Tells gateways not to wait out their cached descriptors. */
export const catalogChanged = defineEvent<null>('router.tools.changed');

/** The ids of the providers for which an organization has stored a key of its own. */
export const listOwnProviders = defineOperation<{ organizationId: string }, string[]>(
  'router.provider-keys.providers',
);

/** Keeps texts for an hour, by id, for their project to read: the pages of a result too long for a model. */
export const keepPages = defineOperation<{
  organizationId?: string;
  userId?: string | null;
  projectId: string;
  pages: { id: string; text: string }[];
}>('router.pages.keep');

export const readPage = defineOperation<{ projectId: string; id: string }, string | null>(
  'router.pages.read',
);

/** Seals all of the router's secrets again, under the current master key. */
export const resealProviderKeys = defineOperation<undefined, { resealed: number }>('router.secrets.reseal');

/** The public keys that verify `X-Toolbooth-Identity`, as a JWK Set. */
export const readIdentityKeys = defineOperation<undefined, { keys: object[] }>('router.identity.keys');

/** Whether a person has connected their own account to a source. */
export const isConnected = defineOperation<{ sourceId: string; userId: string }, boolean>(
  'router.connections.exists',
);
