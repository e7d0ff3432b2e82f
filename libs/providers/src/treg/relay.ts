import { hash } from 'node:crypto';
import { formatUsd, maxUsd, type NanoUsd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { AttemptContext, AdapterResult } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import type { ProviderResponse } from '../core/provider-http.js';
import type { Prices } from './prices.js';
import { chargeOf, maybeMicro, RouteFailure, FirewallFailure } from './wire.js';

export interface RelayedCall {
  endpoint: string;
  json: object;
  /** Stands for the charge when treg does not state one. */
  listNanoUsd: NanoUsd;
  /** For one of several requests that are in flight together. Otherwise it is what is left of the cap. */
  ceilingNanoUsd?: NanoUsd;
  headers?: Record<string, string>;
}

/** `raw` is left unread on purpose: it can hold email addresses and phone numbers. */
const routedReply = z.object({
  _treg: z.object({ outcome: z.string(), capped: z.boolean().nullish(), charged_micro: maybeMicro }),
});

/** Gives an attempt a relay. Its result, or its failure, carries what all of the relay's requests cost. */
export function relayed<Args, Raw>(
  work: (relay: Relay, args: Args, context: AttemptContext<Prices>) => Promise<Raw>,
): (args: Args, context: AttemptContext<Prices>) => Promise<AdapterResult<Raw>> {
  return async (args, context) => {
    const relay = new Relay(context);
    try {
      return { raw: await work(relay, args, context), costNanoUsd: relay.spentNanoUsd };
    } catch (error) {
      if (error instanceof ProviderFailure) {
        const { details } = error;
        details.costNanoUsd = (details.costNanoUsd ?? 0n) + relay.spentNanoUsd;
        if (details.neededNanoUsd !== undefined) details.neededNanoUsd += relay.spentNanoUsd;
      }
      throw error;
    }
  };
}

/** One attempt's requests to treg. It adds up their charges, and keeps the sum within the cap. */
export class Relay {
  spentNanoUsd = 0n;

  constructor(private readonly context: AttemptContext) {}

  get leftNanoUsd(): NanoUsd {
    return maxUsd(this.context.capNanoUsd - this.spentNanoUsd, 0n);
  }

  /** Calls one provider by name, and gives that provider's own answer. */
  async direct<Body>(call: RelayedCall, reply: z.ZodType<Body>): Promise<Body> {
    const response = await this.post(call);
    this.spentNanoUsd += chargeOf(response) ?? call.listNanoUsd;
    return response.read(reply);
  }

  /** Lets treg choose the provider. Null means that nothing was found, which can still cost something. */
  async routed<Output>(call: RelayedCall, shape: z.ZodType<Output>): Promise<Output | null> {
    const response = await this.post(call).catch((error: unknown) => {
      if (error instanceof RouteFailure && error.allMissed) return null;
      throw error;
    });
    if (!response) return null;
    const body = response.peek(routedReply);
    this.spentNanoUsd += chargeOf(response) ?? body?._treg.charged_micro ?? call.listNanoUsd;
    if (body?._treg.outcome === 'miss') {
      if (body._treg.capped)
        this.context.note("Dearer sources were not asked, to keep within the call's cap.");
      return null;
    }
    return response.read(z.object({ output: shape }) as z.ZodType<{ output: Output }>).output;
  }

  private post(call: RelayedCall): Promise<ProviderResponse> {
    const { endpoint, json, ceilingNanoUsd = this.leftNanoUsd, headers } = call;
    const { http, generationId } = this.context;
    const body = JSON.stringify(json);
    const send = (encoded: string, encoding?: Record<string, string>): Promise<ProviderResponse> =>
      http.send('POST', `/call/${endpoint}`, {
        body: encoded,
        headers: {
          'content-type': 'application/json',
          'x-treg-route-max-cost': formatUsd(ceilingNanoUsd),
          // treg refuses a key that comes with another request than its first.
          'idempotency-key': `${generationId}-${hash('sha256', endpoint + body).slice(0, 16)}`,
          'x-treg-meta': `generation=${generationId}`,
          ...headers,
          ...encoding,
        },
      });
    return send(body).catch((error: unknown) => {
      if (!(error instanceof FirewallFailure)) throw error;
      return send(Buffer.from(body).toString('base64'), { 'x-treg-body-encoding': 'base64' });
    });
  }
}
