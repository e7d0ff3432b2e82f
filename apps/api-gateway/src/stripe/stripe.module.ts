import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Bus } from '@toolbooth/bus';
import { receiveStripeEvent } from '@toolbooth/contracts';
import type { FastifyInstance } from 'fastify';

const STRIPE_WEBHOOK_PATH = '/v1/stripe/webhook';

/** Hands Stripe's events to `billing` as bytes, which is what their signature covers. */
@Module({})
export class StripeModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly bus: Bus,
  ) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, registered) => {
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
      scope.post<{ Body?: Buffer }>(STRIPE_WEBHOOK_PATH, async ({ body = Buffer.alloc(0), headers }) => {
        await this.bus.request(receiveStripeEvent, {
          body,
          signature: String(headers['stripe-signature'] ?? ''),
        });
        return { received: true };
      });
      registered();
    });
  }
}
