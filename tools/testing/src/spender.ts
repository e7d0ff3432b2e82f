import { randomUUID } from 'node:crypto';
import type { Spender } from '@toolbooth/contracts';

/** An API key with no limits, in a new organization. */
export function aSpender(overrides: Partial<Spender> = {}): Spender {
  return {
    kind: 'key',
    id: `key_${randomUUID()}`,
    label: 'Test key',
    organizationId: `org_${randomUUID()}`,
    projectId: `proj_${randomUUID()}`,
    userId: null,
    limit: null,
    projectLimit: null,
    requestsPerMinute: null,
    rateSetByOperator: false,
    tools: null,
    storesArguments: false,
    ...overrides,
  };
}
