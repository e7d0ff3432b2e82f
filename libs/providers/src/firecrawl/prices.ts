import type { NanoUsd } from '@toolbooth/contracts';
import { definePrices } from '../core/define-adapter.js';

/** The entry plan, paid monthly. A credit is cheaper on larger plans. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({ credit: '0.0038' });

export type Prices = typeof prices;

export function priceOf(credits: number, { credit }: Prices): NanoUsd {
  return credit * BigInt(credits);
}

export function creditsIn(amount: NanoUsd, { credit }: Prices): number {
  return credit === 0n ? Infinity : Number(amount / credit);
}
