import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type AuditFacts,
  createWebhook,
  deleteWebhook,
  type InputOf,
  type listWebhooks,
  type OutputOf,
  type Page,
  ToolboothError,
  updateWebhook,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { Sealer } from '@toolbooth/service';
import { ulid } from 'ulid';
import type { Webhook } from '../generated/client.js';
import { Prisma, type Transaction } from '../prisma.js';
import { toWebhookResponse, type WebhookResponse } from './webhook-responses.js';
import { lockOrganization } from './webhooks.repository.js';

const MAX_WEBHOOKS_PER_ORGANIZATION = 20;

@Injectable()
export class WebhooksService {
  constructor(
    private readonly prisma: Prisma,
    private readonly audit: AuditOutbox,
    private readonly sealer: Sealer,
  ) {}

  create(request: InputOf<typeof createWebhook>): Promise<OutputOf<typeof createWebhook>> {
    const { organization_id: organizationId, url, name, events } = request.input;
    const id = `wh_${ulid()}`;
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const sealedSecret = this.sealer.seal(secret, id);
    return this.prisma.$transaction(async (transaction) => {
      await lockOrganization(transaction, organizationId);
      if ((await transaction.webhook.count({ where: { organizationId } })) >= MAX_WEBHOOKS_PER_ORGANIZATION) {
        throw new ToolboothError(
          'conflict',
          `An organization can have ${MAX_WEBHOOKS_PER_ORGANIZATION} webhooks. Delete one first.`,
        );
      }
      const data = { id, organizationId, url, name, events: [...new Set(events)], sealedSecret };
      const webhook = await transaction.webhook.create({ data });
      await this.audit.record(transaction, createWebhook, request, auditTargetOf(webhook));
      return { ...toWebhookResponse(webhook), secret };
    });
  }

  async list({ input }: InputOf<typeof listWebhooks>): Promise<Page<WebhookResponse>> {
    const where = { organizationId: input.organization_id };
    const webhooks = await this.prisma.webhook.findMany({ where, orderBy: { id: 'asc' } });
    return { items: webhooks.map(toWebhookResponse), nextCursor: null };
  }

  update(request: InputOf<typeof updateWebhook>): Promise<WebhookResponse> {
    const { url, name, events, disabled } = request.input;
    return this.prisma.$transaction(async (transaction) => {
      const before = await this.find(request.input, transaction);
      const data = {
        url,
        name,
        disabled,
        events: events === undefined ? undefined : [...new Set(events)],
        ...(disabled !== undefined && disabled !== before.disabled && { receiverGone: false }),
        ...(url !== undefined && url !== before.url && { failingSince: null, lastError: null }),
      };
      await transaction.webhook.updateMany({ where: { id: before.id }, data });
      const after = await this.find(request.input, transaction);
      const facts = { ...auditTargetOf(after), before: settingsOf(before), after: settingsOf(after) };
      await this.audit.record(transaction, updateWebhook, request, facts);
      return toWebhookResponse(after);
    });
  }

  delete(request: InputOf<typeof deleteWebhook>): Promise<WebhookResponse> {
    return this.prisma.$transaction(async (transaction) => {
      const webhook = await this.find(request.input, transaction);
      await transaction.webhook.deleteMany({ where: { id: webhook.id } });
      await this.audit.record(transaction, deleteWebhook, request, auditTargetOf(webhook));
      return toWebhookResponse(webhook);
    });
  }

  async reseal(): Promise<{ resealed: number }> {
    const webhooks = await this.prisma.webhook.findMany();
    const stale = webhooks.filter(({ sealedSecret }) => !sealedSecret.startsWith(this.sealer.currentPrefix));
    for (const { id, sealedSecret } of stale) {
      const data = { sealedSecret: this.sealer.seal(this.sealer.open(sealedSecret, id), id) };
      await this.prisma.webhook.updateMany({ where: { id }, data });
    }
    return { resealed: stale.length };
  }

  async find(
    input: InputOf<typeof deleteWebhook>['input'],
    client: Transaction = this.prisma,
  ): Promise<Webhook> {
    const where = { id: input.webhook_id, organizationId: input.organization_id };
    const webhook = await client.webhook.findFirst({ where });
    if (!webhook) throw new ToolboothError('not_found', 'This organization has no such webhook.');
    return webhook;
  }
}

/** The rest of an address may hold a token, so a webhook without a name goes by its host. */
export function auditTargetOf({ id, name, url }: Webhook): AuditFacts {
  return { targetId: id, targetName: name ?? new URL(url).host };
}

function settingsOf(webhook: Webhook): object {
  const { url, name, events, disabled } = toWebhookResponse(webhook);
  return { url, name, events, disabled };
}
