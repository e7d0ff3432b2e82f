import type { getKey, OutputOf, SpendingLimit } from '@toolbooth/contracts';
import type { ApiKey } from '../generated/client.js';

/** How a key, a project and an app each store their limit. */
export type LimitColumns = Pick<ApiKey, 'limitNanoUsd' | 'limitReset' | 'includeByok'>;

type LimitFields = Pick<OutputOf<typeof getKey>, 'limit' | 'limit_reset' | 'include_byok'>;

export function toLimitColumns(fields: Partial<LimitFields>): Partial<LimitColumns> {
  return { limitNanoUsd: fields.limit, limitReset: fields.limit_reset, includeByok: fields.include_byok };
}

export function toLimitFields(row: LimitColumns): LimitFields {
  return { limit: row.limitNanoUsd, limit_reset: row.limitReset, include_byok: row.includeByok };
}

export function toSpendingLimit({
  limitNanoUsd,
  limitReset,
  includeByok,
}: LimitColumns): SpendingLimit | null {
  return limitNanoUsd === null ? null : { amountNanoUsd: limitNanoUsd, reset: limitReset, includeByok };
}
