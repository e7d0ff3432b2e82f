import { randomBytes } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createWebhook,
  deleteWebhook,
  deliverNotice,
  type InputOf,
  listWebhookDeliveries,
  listWebhooks,
  type Notice,
  type OutputOf,
  resealWebhookSecrets,
  testWebhook,
  ToolboothError,
  updateWebhook,
} from '@toolbooth/contracts';
import { pageOf, Sealer } from '@toolbooth/service';
import { ulid } from 'ulid';
import type { Delivery, Webhook } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { Queues } from '../queues/queues.js';
import { Deliveries } from './deliveries.js';
import { eventOfNotice } from './events.js';

const MAX_WEBHOOKS_PER_ORGANIZATION = 20;

type Shown = OutputOf<typeof updateWebhook>;
type ShownDelivery = OutputOf<typeof testWebhook>;

@Controller()
export class WebhooksController {
  constructor(
    private readonly prisma: Prisma,
    private readonly deliveries: Deliveries,
    private readonly queues: Queues,
    private readonly sealer: Sealer,
  ) {}

  @Handles(deliverNotice)
  async notice(notice: Notice): Promise<undefined> {
    const event = eventOfNotice(notice);
    if (await this.prisma.$transaction((transaction) => this.deliveries.add(transaction, event)))
      this.queues.deliveries.hurry();
  }

  @Handles(createWebhook)
  async create({ input }: InputOf<typeof createWebhook>): Promise<OutputOf<typeof createWebhook>> {
    const { organization_id: organizationId, url, name, events } = input;
    if ((await this.prisma.webhook.count({ where: { organizationId } })) >= MAX_WEBHOOKS_PER_ORGANIZATION) {
      throw new ToolboothError(
        'conflict',
        `An organization can have ${MAX_WEBHOOKS_PER_ORGANIZATION} webhooks. Delete one first.`,
      );
    }
    const id = `wh_${ulid()}`;
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const data = {
      id,
      organizationId,
      url,
      name,
      events: [...new Set(events)],
      sealedSecret: this.sealer.seal(secret, id),
    };
    return { ...show(await this.prisma.webhook.create({ data })), secret };
  }

  @Handles(listWebhooks)
  async list({ input }: InputOf<typeof listWebhooks>): Promise<OutputOf<typeof listWebhooks>> {
    const where = { organizationId: input.organization_id };
    const webhooks = await this.prisma.webhook.findMany({ where, orderBy: { id: 'asc' } });
    return { items: webhooks.map(show), nextCursor: null };
  }

  @Handles(updateWebhook)
  async update({ input }: InputOf<typeof updateWebhook>): Promise<Shown> {
    const { id } = await this.find(input);
    const { url, name, events, disabled } = input;
    const data = { url, name, disabled, events: events === undefined ? undefined : [...new Set(events)] };
    await this.prisma.webhook.updateMany({ where: { id }, data });
    return show(await this.find(input));
  }

  @Handles(deleteWebhook)
  async delete({ input }: InputOf<typeof deleteWebhook>): Promise<Shown> {
    const webhook = await this.find(input);
    await this.prisma.webhook.deleteMany({ where: { id: webhook.id } });
    return show(webhook);
  }

  @Handles(listWebhookDeliveries)
  async listDeliveries({
    input,
  }: InputOf<typeof listWebhookDeliveries>): Promise<OutputOf<typeof listWebhookDeliveries>> {
    const where = { webhookId: (await this.find(input)).id, id: { lt: input.cursor } };
    const rows = await this.prisma.delivery.findMany({
      where,
      orderBy: { id: 'desc' },
      take: input.limit + 1,
    });
    return pageOf(rows, input.limit, ({ id }) => id, showDelivery);
  }

  @Handles(testWebhook)
  async test({ input }: InputOf<typeof testWebhook>): Promise<ShownDelivery> {
    return showDelivery(await this.deliveries.sendTest(await this.find(input)));
  }

  @Handles(resealWebhookSecrets)
  async reseal(): Promise<OutputOf<typeof resealWebhookSecrets>> {
    const webhooks = await this.prisma.webhook.findMany();
    const stale = webhooks.filter(({ sealedSecret }) => !sealedSecret.startsWith(this.sealer.currentPrefix));
    for (const { id, sealedSecret } of stale) {
      const data = { sealedSecret: this.sealer.seal(this.sealer.open(sealedSecret, id), id) };
      await this.prisma.webhook.updateMany({ where: { id }, data });
    }
    return { resealed: stale.length };
  }

  private async find(input: InputOf<typeof deleteWebhook>['input']): Promise<Webhook> {
    const where = { id: input.webhook_id, organizationId: input.organization_id };
    const webhook = await this.prisma.webhook.findFirst({ where });
    if (!webhook) throw new ToolboothError('not_found', 'This organization has no such webhook.');
    return webhook;
  }
}

function show({ id, url, name, events, disabled, createdAt }: Webhook): Shown {
  return {
    id,
    url,
    name,
    events: events.length === 0 ? null : events,
    disabled,
    created_at: createdAt.toISOString(),
  };
}

function showDelivery(delivery: Delivery): ShownDelivery {
  const { id, type, status, attempts, error, body } = delivery;
  return {
    id,
    event_id: delivery.eventId,
    type,
    status,
    attempts,
    response_status: delivery.responseStatus,
    error,
    body,
    created_at: delivery.createdAt.toISOString(),
    next_attempt_at: delivery.nextAttemptAt?.toISOString() ?? null,
  };
}
