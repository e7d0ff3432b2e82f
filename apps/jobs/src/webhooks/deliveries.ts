import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { monotonicFactory } from 'ulid';
import type { Delivery, Webhook } from '../generated/client.js';
import { Prisma, type Transaction } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { type DeliveryAttempt, Queues } from '../queues/queues.js';
import { testEvent, type WebhookEvent } from './events.js';
import { Sender } from './sender.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const RETRY_PAUSES_MS = [
  5000,
  MINUTE_MS,
  5 * MINUTE_MS,
  30 * MINUTE_MS,
  2 * HOUR_MS,
  5 * HOUR_MS,
  16 * HOUR_MS,
];
/** How a receiver says that it wants no more. */
const GONE = 410;

const nextUlid = monotonicFactory();

/** Carries each event to each webhook that wants it, at least once. */
@Injectable()
export class Deliveries implements OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly queues: Queues,
    private readonly sender: Sender,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.deliveries.work((tasks) => tasks.map((task) => this.attempt(task)));
  }

  /** Answers whether anything was queued. An event that was added before is not added again. */
  async add(transaction: Transaction, event: WebhookEvent): Promise<boolean> {
    const { organizationId, type } = event;
    // The lock keeps a webhook from being deleted before its deliveries are written.
    const webhooks = await transaction.$queryRaw<{ id: string }[]>`
      SELECT id FROM webhooks
      WHERE organization_id = ${organizationId} AND NOT disabled AND (events = '{}' OR ${type} = ANY (events))
      FOR KEY SHARE`;
    if (webhooks.length === 0) return false;
    const added = await transaction.delivery.createManyAndReturn({
      data: webhooks.map(({ id }) => ({ ...deliveryOf(event, id), nextAttemptAt: new Date() })),
      skipDuplicates: true,
      select: { id: true },
    });
    await this.queues.deliveries.add(
      transaction,
      added.map(({ id }) => ({
        id: randomUUID(),
        organizationId,
        data: { deliveryId: id, attempts: 0 },
        waitMs: 0,
      })),
    );
    return added.length > 0;
  }

  async sendTest(webhook: Webhook): Promise<Delivery> {
    const delivery = deliveryOf(testEvent(webhook.organizationId, webhook.id), webhook.id);
    const receipt = await this.sender.send(webhook, delivery);
    const status = receipt.error === null ? 'delivered' : 'failed';
    return this.prisma.delivery.create({ data: { ...delivery, ...receipt, status, attempts: 1 } });
  }

  private async attempt(task: Task<DeliveryAttempt>): Promise<void> {
    const { deliveryId, attempts } = task.data;
    const where = { id: deliveryId, attempts, status: 'pending' } as const;
    const delivery = await this.prisma.delivery.findFirst({ where, include: { webhook: true } });
    const receipt =
      delivery?.webhook.disabled === false ? await this.sender.send(delivery.webhook, delivery) : undefined;
    const isGone = receipt?.responseStatus === GONE;
    const waitMs = receipt?.error && !isGone ? RETRY_PAUSES_MS[attempts] : undefined;

    await this.prisma.$transaction(async (transaction) => {
      if (isGone)
        await transaction.webhook.updateMany({
          where: { id: delivery?.webhookId },
          data: { disabled: true },
        });
      const { count } = await transaction.delivery.updateMany({
        where,
        data: {
          ...(receipt ? { ...receipt, attempts: attempts + 1 } : { error: 'The webhook was disabled.' }),
          ...(waitMs === undefined
            ? { status: receipt?.error === null ? 'delivered' : 'failed', nextAttemptAt: null }
            : { nextAttemptAt: new Date(Date.now() + waitMs) }),
        },
      });
      await this.queues.deliveries.remove(transaction, [task.id]);
      if (count === 0 || waitMs === undefined) return;
      const retry = { ...task, id: randomUUID(), data: { deliveryId, attempts: attempts + 1 }, waitMs };
      await this.queues.deliveries.add(transaction, [retry]);
    });
  }
}

function deliveryOf(
  { id: eventId, type, body }: WebhookEvent,
  webhookId: string,
): Pick<Delivery, 'id' | 'webhookId' | 'eventId' | 'type' | 'body'> {
  return { id: `dlv_${nextUlid()}`, webhookId, eventId, type, body };
}
