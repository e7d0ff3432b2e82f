import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Stripe from 'stripe';

const SECRET_KEY = 'sk_test_simulated';
const WEBHOOK_SECRET = 'whsec_simulated';

/** Stripe's Checkout API on loopback. Its sessions are named for the purchase that they belong to. */
export async function startStripe() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    requests.push({ path: request.url, idempotencyKey: request.headers['idempotency-key'], form });
    const id = `cs_${form.client_reference_id}`;
    const isKnown = request.headers.authorization === `Bearer ${SECRET_KEY}`;
    response.writeHead(isKnown ? 200 : 401, { 'content-type': 'application/json' });
    const error = {
      type: 'invalid_request_error',
      message: `Invalid API Key provided: ${request.headers.authorization}`,
    };
    response.end(JSON.stringify(isKnown ? { id, url: `https://checkout.example.com/${id}` } : { error }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    requests,
    environment: {
      TOOLBOOTH_STRIPE_SECRET_KEY: SECRET_KEY,
      TOOLBOOTH_STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET,
      TOOLBOOTH_STRIPE_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    },
    close: () => server[Symbol.asyncDispose](),
  };
}

/** The events that Stripe could send about a purchase. `at` is in seconds since it was made. */
export function eventsAbout(purchaseId: string, cents: number) {
  const event = (type, at, object) => ({
    id: `evt_${randomUUID()}`,
    object: 'event',
    type,
    created: Math.floor(Date.now() / 1000) + at,
    livemode: false,
    data: { object: { payment_intent: `pi_${purchaseId}`, currency: 'usd', ...object } },
  });
  return {
    session: (type, changes = {}) =>
      event(`checkout.session.${type}`, 0, {
        id: `cs_${purchaseId}`,
        amount_total: cents,
        payment_status: 'paid',
        ...changes,
      }),
    refunded: (soFar, at) => event('charge.refunded', at, { id: 'ch_1', amount_refunded: soFar }),
    refundFailed: (type, amount, at) => event(`refund.${type}`, at, { id: 're_1', amount, status: 'failed' }),
    dispute: (type, status, amount = cents) =>
      event(`charge.dispute.${type}`, 0, { id: 'dp_1', amount, status }),
  };
}

export function signed(event: object, { secret = WEBHOOK_SECRET, timestamp = undefined } = {}) {
  const payload = JSON.stringify(event, null, 2);
  return {
    body: Buffer.from(payload),
    signature: Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }),
  };
}
