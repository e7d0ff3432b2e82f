import type { Adapter, PriceList, Provider } from '@toolbooth/providers';

/** A provider as the operator has set it up. */
export interface Supplier {
  provider: Provider;
  prices: PriceList;
  operatorKey: string | undefined;
  baseUrlOverride: string | undefined;
  settings: Record<string, string>;
}

/** One supplier's way of serving one tool. */
export interface Offer extends Supplier {
  adapter: Adapter;
}

function hasAddress({ provider, baseUrlOverride }: Supplier): boolean {
  return provider.fetchesItself === true || (baseUrlOverride ?? provider.baseUrl) !== undefined;
}

export function servesOnCredits(supplier: Supplier): boolean {
  return hasAddress(supplier) && (!supplier.provider.authorize || supplier.operatorKey !== undefined);
}

export function takesOwnKey({ provider }: Supplier): boolean {
  return provider.authorize !== undefined && !provider.creditsOnly;
}
