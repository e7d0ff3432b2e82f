import { Injectable } from '@nestjs/common';
import { Egress, EgressError } from '@toolbooth/egress';
import { Sealer } from '@toolbooth/service';
import { Webhook as Signer } from 'standardwebhooks';
import type { Delivery, Webhook } from '../generated/client.js';

/** Under the time that a gateway waits for a management call, since a test is sent within one. */
const TIMEOUT_MS = 8000;

export type AttemptResult = Pick<Delivery, 'responseStatus' | 'error'>;

/** Makes one signed request, through the address guard. It follows no redirect and keeps nothing of the answer. */
@Injectable()
export class SenderService {
  constructor(
    private readonly egress: Egress,
    private readonly sealer: Sealer,
  ) {}

  async send(
    webhook: Webhook,
    { eventId, body }: Pick<Delivery, 'eventId' | 'body'>,
  ): Promise<AttemptResult> {
    const now = new Date();
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Toolbooth-Webhooks',
      'webhook-id': eventId,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Signer(this.sealer.open(webhook.sealedSecret, webhook.id)).sign(
        eventId,
        now,
        body,
      ),
    };
    const { origin, pathname, search } = new URL(webhook.url);
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const answer = await this.egress.guarded.request({
        origin,
        path: pathname + search,
        method: 'POST',
        headers,
        body,
        signal,
      });
      await answer.body.dump().catch(() => undefined);
      return { responseStatus: answer.statusCode, error: errorOfStatus(answer.statusCode) };
    } catch (error) {
      if (signal.aborted)
        return { responseStatus: null, error: `No answer came within ${TIMEOUT_MS / 1000} seconds.` };
      return { responseStatus: null, error: explain(error) };
    }
  }
}

function errorOfStatus(status: number): string | null {
  if (status < 300) return null;
  return status < 400
    ? `The receiver redirected (${status}). Set the webhook to the final address.`
    : `The receiver answered ${status}.`;
}

function explain(error: unknown): string {
  if (error instanceof EgressError) return error.message;
  return `The connection failed (${(error as NodeJS.ErrnoException).code ?? 'no reason given'}).`;
}
