import { defineOperation } from '../bus/operation.js';

/** A webhook request as it arrived. The signature covers the bytes, so nothing may parse them on the way. */
export const receiveStripeEvent = defineOperation<{ body: Uint8Array; signature: string }>(
  'billing.purchases.stripe_event',
);
