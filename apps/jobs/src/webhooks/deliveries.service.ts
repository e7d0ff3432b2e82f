import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  HOUR_MS,
  type InputOf,
  type listWebhookDeliveries,
  MINUTE_MS,
  type Page,
  resendWebhookDelivery,
  testWebhook,
  ToolboothError,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { pageOf } from '@toolbooth/service';
import { monotonicFactory } from 'ulid';
import type { Delivery, Webhook } from '../generated/client.js';
import { Prisma, type Transaction } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { type DeliveryAttempt, QueuesService } from '../queues/queues.service.js';
import { testEvent, type WebhookEvent } from './events.js';
import { type AttemptResult, SenderService } from './sender.service.js';
import { type DeliveryResponse, toDeliveryResponse } from './webhook-responses.js';
import { lockSubscribers, recordAttempt } from './webhooks.repository.js';
import { auditTargetOf, WebhooksService } from './webhooks.service.js';

const RETRY_DELAYS_MS = [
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
const MAX_TESTS_KEPT = 20;

const nextUlid = monotonicFactory();

/** Sends each event to each webhook that wants it, at least once. */
@Injectable()
export class DeliveriesService implements OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly webhooks: WebhooksService,
    private readonly queues: QueuesService,
    private readonly sender: SenderService,
    private readonly audit: AuditOutbox,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.deliveries.work((tasks) => tasks.map((task) => this.attempt(task)));
  }

  async publish(event: WebhookEvent): Promise<undefined> {
    if (await this.prisma.$transaction((transaction) => this.add(transaction, event)))
      this.queues.deliveries.notify();
  }

  /** Answers whether anything was queued. An event that was added before is not added again. */
  async add(transaction: Transaction, event: WebhookEvent): Promise<boolean> {
    const webhooks = await lockSubscribers(transaction, event);
    if (webhooks.length === 0) return false;
    const added = await transaction.delivery.createManyAndReturn({
      data: webhooks.map(({ id }) => ({ ...newDelivery(event, id), nextAttemptAt: new Date() })),
      skipDuplicates: true,
      select: { id: true },
    });
    const tasks = added.map(({ id }) => taskOf(event, { deliveryId: id, attempts: 0 }, 0));
    await this.queues.deliveries.add(transaction, tasks);
    return added.length > 0;
  }

  async list({ input }: InputOf<typeof listWebhookDeliveries>): Promise<Page<DeliveryResponse>> {
    const where = { webhookId: (await this.webhooks.find(input)).id, id: { lt: input.cursor } };
    const rows = await this.prisma.delivery.findMany({
      where,
      orderBy: { id: 'desc' },
      take: input.limit + 1,
    });
    return pageOf(rows.map(toDeliveryResponse), input.limit, ({ id }) => id);
  }

  async sendTest(request: InputOf<typeof testWebhook>): Promise<DeliveryResponse> {
    const webhook = await this.webhooks.find(request.input);
    const delivery = newDelivery(testEvent(webhook.organizationId, webhook.id), webhook.id);
    const result = await this.sender.send(webhook, delivery);
    const status = result.error === null ? 'delivered' : 'failed';
    return this.prisma.$transaction(async (transaction) => {
      await recordAttempt(transaction, webhook.id, result.error);
      const sent = await transaction.delivery.create({
        data: { ...delivery, ...result, status, attempts: 1 },
      });
      const older = await transaction.delivery.findMany({
        where: { webhookId: webhook.id, type: sent.type },
        select: { id: true },
        orderBy: { id: 'desc' },
        skip: MAX_TESTS_KEPT,
      });
      await transaction.delivery.deleteMany({ where: { id: { in: older.map(({ id }) => id) } } });
      await this.audit.record(transaction, testWebhook, request, auditTargetOf(webhook));
      return toDeliveryResponse(sent);
    });
  }

  /** One attempt, now. For a pending delivery it takes the place of the next one. */
  async resend(request: InputOf<typeof resendWebhookDelivery>): Promise<DeliveryResponse> {
    const webhook = await this.webhooks.find(request.input);
    const delivery = await this.find(webhook, request.input.delivery_id);
    if (webhook.disabled)
      throw new ToolboothError('conflict', 'This webhook is disabled. Enable it, then resend.');
    const result = await this.sender.send(webhook, delivery);
    await this.prisma.$transaction(async (transaction) => {
      await this.record(transaction, webhook, delivery, result);
      await this.audit.record(transaction, resendWebhookDelivery, request, auditTargetOf(webhook));
    });
    return toDeliveryResponse(await this.find(webhook, delivery.id));
  }

  private async find(webhook: Webhook, id: string): Promise<Delivery> {
    const delivery = await this.prisma.delivery.findFirst({ where: { id, webhookId: webhook.id } });
    if (delivery) return delivery;
    throw new ToolboothError(
      'not_found',
      'This webhook has no such delivery. Deliveries are kept for 7 days.',
    );
  }

  private async attempt(task: Task<DeliveryAttempt>): Promise<void> {
    const where = { id: task.data.deliveryId, attempts: task.data.attempts, status: 'pending' } as const;
    const delivery = await this.prisma.delivery.findFirst({ where, include: { webhook: true } });
    const result =
      delivery?.webhook.disabled === false && (await this.sender.send(delivery.webhook, delivery));
    await this.prisma.$transaction(async (transaction) => {
      const abandoned = {
        status: 'failed',
        error: 'The webhook was disabled.',
        nextAttemptAt: null,
      } as const;
      if (result) await this.record(transaction, delivery.webhook, delivery, result);
      else await transaction.delivery.updateMany({ where, data: abandoned });
      await this.queues.deliveries.remove(transaction, [task.id]);
    });
  }

  /** Stores an attempt and queues the retry. Of attempts that race, the first to be stored counts. */
  private async record(
    transaction: Transaction,
    webhook: Webhook,
    delivery: Delivery,
    result: AttemptResult,
  ): Promise<void> {
    const { id, attempts } = delivery;
    const isGone = result.responseStatus === GONE;
    const isRetried = result.error !== null && !isGone && delivery.status === 'pending';
    const waitMs = isRetried ? RETRY_DELAYS_MS[attempts] : undefined;
    const hasArrived = result.error === null || delivery.status === 'delivered';

    await recordAttempt(transaction, webhook.id, result.error);
    if (isGone)
      await transaction.webhook.updateMany({
        where: { id: webhook.id },
        data: { disabled: true, receiverGone: true },
      });
    const { count } = await transaction.delivery.updateMany({
      where: { id, attempts },
      data: {
        ...result,
        attempts: attempts + 1,
        ...(waitMs === undefined
          ? { status: hasArrived ? 'delivered' : 'failed', nextAttemptAt: null }
          : { nextAttemptAt: new Date(Date.now() + waitMs) }),
      },
    });
    if (count === 0 || waitMs === undefined) return;
    await this.queues.deliveries.add(transaction, [
      taskOf(webhook, { deliveryId: id, attempts: attempts + 1 }, waitMs),
    ]);
  }
}

function newDelivery(
  { id: eventId, type, body }: WebhookEvent,
  webhookId: string,
): Pick<Delivery, 'id' | 'webhookId' | 'eventId' | 'type' | 'body'> {
  return { id: `dlv_${nextUlid()}`, webhookId, eventId, type, body };
}

function taskOf(
  { organizationId }: { organizationId: string },
  data: DeliveryAttempt,
  waitMs: number,
): Task<DeliveryAttempt> & { waitMs: number } {
  return { id: randomUUID(), organizationId, data, waitMs };
}
