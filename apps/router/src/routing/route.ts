import type { NanoUsd } from '@toolbooth/contracts';
import type { Offer } from '../registry/offer.js';

export interface OwnKey {
  id: string;
  provider: string;
  key: string;
  exclusive: boolean;
}

/** A provider with a credential, priced for one call. */
export interface Route {
  /** Names the credential: the own key's id, or the provider's for the operator's key. */
  id: string;
  offer: Offer;
  key: string | undefined;
  byok: boolean;
  priceNanoUsd: NanoUsd;
  /** The lowest cap to which the request can be bounded. */
  leastNanoUsd: NanoUsd;
}

/** Whether the provider sends the operator a bill for this route. */
export function costsOperator({ byok, key }: Route): boolean {
  return !byok && key !== undefined;
}
