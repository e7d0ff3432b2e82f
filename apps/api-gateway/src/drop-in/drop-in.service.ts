import { Inject, Injectable, NotFoundException } from '@nestjs/common';
import type { Spender } from '@toolbooth/contracts';
import {
  CallsService,
  clientTitleOf,
  type GatewaySettings,
  GENERATION_HEADER,
  readIdempotencyKey,
} from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import type { FastifyReply } from 'fastify';
import { dropInOf } from './addresses.js';
import { RequestCalls } from './request-calls.js';

@Injectable()
export class DropInService {
  constructor(
    private readonly calls: CallsService,
    @Inject(SETTINGS) private readonly settings: GatewaySettings,
  ) {}

  async answer(name: string, reply: FastifyReply): Promise<void> {
    const { id, caller, headers, body, routeOptions } = reply.request;
    const dropIn = dropInOf(routeOptions.url ?? '');
    const translation = dropIn?.translations.get(name);
    if (!dropIn || !translation) throw new NotFoundException();
    const first = {
      generationId: id,
      spender: caller as Spender,
      clientTitle: clientTitleOf(headers) ?? dropIn.title,
      idempotencyKey: readIdempotencyKey(headers['idempotency-key'] ?? headers['x-idempotency-key']),
      // No provider's API has a way to say that a call waits for a person.
      refuseApproval: true as const,
    };
    const calls = new RequestCalls(
      this.settings.TOOLBOOTH_PUBLIC_URL,
      first,
      translation.fieldNames,
      (call) => this.calls.run(call, reply.raw),
    );
    const answer = await translation.answer(body, calls);
    void reply.header(GENERATION_HEADER, calls.id).send(JSON.stringify(answer));
  }
}
