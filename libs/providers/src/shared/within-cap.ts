import { formatUsd, type NanoUsd } from '@toolbooth/contracts';
import type { AttemptContext, Quote } from '../core/adapter.js';

/** A request that is priced by how many results, links or pages it asks for. */
export interface SizedRequest {
  wanted: number;
  unit: 'results' | 'links' | 'pages';
  priceOf: (count: number) => NanoUsd;
}

export interface Wanted {
  max_results: number;
  include_content?: boolean;
}

/** A search whose results each cost `pageNanoUsd` more if their content is wanted. */
export function searchSize(
  { max_results, include_content }: Wanted,
  pageNanoUsd: NanoUsd,
  searchPrice: (results: number) => NanoUsd,
): SizedRequest {
  const perResult = include_content ? pageNanoUsd : 0n;
  return {
    wanted: max_results,
    unit: 'results',
    priceOf: (results) => searchPrice(results) + perResult * BigInt(results),
  };
}

export function quoteSized({ wanted, priceOf }: SizedRequest): Quote {
  return { priceNanoUsd: priceOf(wanted), minNanoUsd: priceOf(1) };
}

/** The most that the cap pays for. The caller is told if that is fewer than they wanted. */
export function sizeWithinCap(
  { wanted, unit, priceOf }: SizedRequest,
  { capNanoUsd, note }: Pick<AttemptContext, 'capNanoUsd' | 'note'>,
): number {
  if (priceOf(wanted) <= capNanoUsd) return wanted;
  let count = 1;
  while (count < wanted && priceOf(count + 1) <= capNanoUsd) count += 1;
  note(
    `Asked for ${count} of the ${wanted} ${unit}, to keep within the call's cap of $${formatUsd(capNanoUsd)}.`,
  );
  return count;
}

/** For prices that include the first ten results. */
export function pastTen(results: number): bigint {
  return BigInt(Math.max(results - 10, 0));
}
