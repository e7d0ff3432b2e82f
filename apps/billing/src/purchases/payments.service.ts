import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { InputOf, NanoUsd, receiveStripeEvent } from '@toolbooth/contracts';
import { LOG, type Logger } from '@toolbooth/service';
import { LRUCache } from 'lru-cache';
import { readAccount, type Transaction } from '../accounts/account-rows.js';
import { Clock } from '../clock.js';
import { CreditsService } from '../credits/credits.service.js';
import type { CreditKind, PaymentFact, Purchase } from '../generated/client.js';
import { PlansService } from '../plans/plans.service.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';
import { lockPayment } from './payments.repository.js';
import { StripeClient } from './stripe-client.js';
import { parseEvent, parseSession, reversalsOf, type SessionUpdate } from './stripe-events.js';

const MIN_REFRESH_INTERVAL_MS = 1000;

/** Moves balances by what Stripe reports, which comes late, repeated and in any order. */
@Injectable()
export class PaymentsService {
  private readonly refreshedAtMs = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly prisma: Prisma,
    private readonly stripe: StripeClient,
    private readonly credits: CreditsService,
    private readonly plans: PlansService,
    private readonly clock: Clock,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  async receiveEvent(delivery: InputOf<typeof receiveStripeEvent>): Promise<undefined> {
    const event = this.stripe.verifyEvent(delivery);
    const parsed = event && parseEvent(event);
    if (parsed) await ('sessionId' in parsed ? this.applySession(parsed) : this.applyFact(parsed));
  }

  /** Asks Stripe about a checkout, since its buyer may be back before its event. A failure is only logged. */
  async refresh({ id, sessionId }: Purchase): Promise<void> {
    const now = this.clock.now();
    if (now - (this.refreshedAtMs.get(id) ?? 0) < MIN_REFRESH_INTERVAL_MS) return;
    this.refreshedAtMs.set(id, now);
    try {
      const update = parseSession(await this.stripe.readCheckout(sessionId));
      if (update) await this.applySession(update);
    } catch (error) {
      this.log.warn({ err: error, purchase: id }, 'Could not refresh a purchase');
    }
  }

  private async applySession({ sessionId, status, paymentIntent, amount }: SessionUpdate): Promise<void> {
    if (status !== 'paid') {
      await this.prisma.purchase.updateMany({
        where: { sessionId, status: 'pending' },
        data: { status, checkoutUrl: null },
      });
      return;
    }
    await this.prisma.$transaction(async (transaction) => {
      await lockPayment(transaction, paymentIntent ?? sessionId);
      const purchase = await transaction.purchase.findUnique({ where: { sessionId } });
      if (!purchase || purchase.status === 'paid') return;
      const { id, organizationId } = purchase;
      if (amount !== purchase.amount) {
        this.log.error({ purchase: id }, 'A payment differs from its purchase, and was not credited');
        return;
      }

      if (!this.plans.canUseCredits(await readAccount(transaction, organizationId)))
        this.log.error(
          { purchase: id },
          'A payment arrived for a plan without tools. Refund it or change the plan',
        );

      await this.credits.add(transaction, {
        id: stableId('cred', id),
        organizationId,
        kind: 'purchase',
        amount,
        reason: id,
      });
      const paid = await transaction.purchase.update({
        where: { id },
        data: { status, paymentIntent, checkoutUrl: null },
      });
      await this.applyReversals(transaction, paid);
    });
  }

  private applyFact(fact: PaymentFact): Promise<void> {
    const { paymentIntent, kind, objectId, atMs } = fact;
    return this.prisma.$transaction(async (transaction) => {
      await lockPayment(transaction, paymentIntent);
      await transaction.paymentFact.createMany({ data: fact, skipDuplicates: true });
      // Several events can tell of one fact. The earliest says when it happened.
      await transaction.paymentFact.updateMany({
        where: { paymentIntent, kind, objectId, atMs: { gt: atMs } },
        data: fact,
      });
      const purchase = await transaction.purchase.findUnique({ where: { paymentIntent } });
      if (purchase) await this.applyReversals(transaction, purchase);
    });
  }

  /** Records the difference between what should have been taken back and what has been. */
  private async applyReversals(transaction: Transaction, purchase: Purchase): Promise<void> {
    const { id, organizationId, paymentIntent } = purchase;
    if (paymentIntent === null) return;
    const due = reversalsOf(
      purchase.amount,
      await transaction.paymentFact.findMany({ where: { paymentIntent } }),
    );
    const moves: [CreditKind, NanoUsd][] = [
      ['dispute', purchase.disputed - due.disputed],
      ['refund', purchase.refunded - due.refunded],
    ];
    for (const [kind, amount] of moves.filter(([, moved]) => moved !== 0n)) {
      const entry = { id: stableId('cred', randomUUID()), organizationId, kind, amount, reason: id };
      await this.credits.add(transaction, entry);
    }
    await transaction.purchase.update({ where: { id }, data: due });
  }
}
