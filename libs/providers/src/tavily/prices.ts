import type { NanoUsd } from '@toolbooth/contracts';
import { definePrices } from '../core/define-adapter.js';

/** Pay as you go. A search takes one credit. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({ credit: '0.008' });

export type Prices = typeof prices;

const TENTHS_OF_A_CREDIT = { mapped: 1n, read: 2n, crawled: 3n };

/** Tavily counts whole credits across calls, so what it reports for pages is not this call's cost. */
export function pagesPrice(
  work: keyof typeof TENTHS_OF_A_CREDIT,
  pages: number,
  { credit }: Prices,
): NanoUsd {
  return (credit * TENTHS_OF_A_CREDIT[work] * BigInt(pages)) / 10n;
}
