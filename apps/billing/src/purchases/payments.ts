import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { NanoUsd } from '@toolbooth/contracts';
import { LOG, type Logger } from '@toolbooth/service';
import type { Transaction } from '../accounts/account-store.js';
import { Clock } from '../clock.js';
import { postCredit } from '../credits/posting.js';
import type { CreditKind, PaymentFact, Purchase } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';
import { reversalsOf, type SessionNews } from './stripe-news.js';

/** Moves balances by what Stripe reports, which comes late, repeated and in any order. */
@Injectable()
export class Payments {
  constructor(
    private readonly prisma: Prisma,
    private readonly clock: Clock,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  async takeSession({ sessionId, status, paymentIntent, amount }: SessionNews): Promise<void> {
    if (status !== 'paid') {
      await this.prisma.purchase.updateMany({
        where: { sessionId, status: 'pending' },
        data: { status, checkoutUrl: null },
      });
      return;
    }
    await this.aloneWith(paymentIntent ?? sessionId, async (transaction) => {
      const purchase = await transaction.purchase.findUnique({ where: { sessionId } });
      if (!purchase || purchase.status === 'paid') return;
      const { id, organizationId } = purchase;
      if (amount !== purchase.amount) {
        this.log.error({ purchase: id }, 'A payment differs from its purchase, and was not credited');
        return;
      }

      const posting = {
        id: stableId('cred', id),
        organizationId,
        kind: 'purchase',
        amount,
        reason: id,
      } as const;
      await postCredit(transaction, posting, this.clock.now());
      const paid = await transaction.purchase.update({
        where: { id },
        data: { status, paymentIntent, checkoutUrl: null },
      });
      await this.applyReversals(transaction, paid);
    });
  }

  takeFact(fact: PaymentFact): Promise<void> {
    const { paymentIntent, kind, objectId, atMs } = fact;
    return this.aloneWith(paymentIntent, async (transaction) => {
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

  /** Posts the difference between what should have been taken back and what has been. */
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
      const posting = { id: stableId('cred', randomUUID()), organizationId, kind, amount, reason: id };
      await postCredit(transaction, posting, this.clock.now());
    }
    await transaction.purchase.update({ where: { id }, data: due });
  }

  /** There may be no row to lock yet, as when a refund arrives before its payment. */
  private aloneWith(payment: string, work: (transaction: Transaction) => Promise<void>): Promise<void> {
    return this.prisma.$transaction(async (transaction) => {
      await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${payment}, 0))`;
      await work(transaction);
    });
  }
}
