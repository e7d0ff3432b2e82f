import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import {
  createPurchase,
  DAY_MS,
  formatUsd,
  type InputOf,
  type listPurchases,
  type NanoUsd,
  type OutputOf,
  type Page,
  ToolboothError,
  usd,
} from '@toolbooth/contracts';
import { AuditOutbox, Erasers } from '@toolbooth/database';
import { pageOf, Scheduler } from '@toolbooth/service';
import { lockAccount, readAccount, type Transaction } from '../accounts/account-rows.js';
import { Clock } from '../clock.js';
import type { Account, Purchase } from '../generated/client.js';
import { keyReused } from '../holds/refusals.js';
import { PlansService } from '../plans/plans.service.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';
import { PaymentsService } from './payments.service.js';
import { StripeClient } from './stripe-client.js';
import { CENT } from './stripe-events.js';

const MIN_AMOUNT = usd(5);
const MAX_AMOUNT = usd(25_000);
/** Stripe's default. */
const CHECKOUT_TTL_MS = DAY_MS;
const MAX_OPEN_CHECKOUTS = 50;
const MAX_REFRESHED_CHECKOUTS = 5;
const EXPIRY_INTERVAL_MS = 2000;

type PurchaseView = OutputOf<typeof createPurchase>;

@Injectable()
export class PurchasesService implements OnModuleInit, OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly stripe: StripeClient,
    private readonly payments: PaymentsService,
    private readonly plans: PlansService,
    private readonly audit: AuditOutbox,
    private readonly erasers: Erasers,
    private readonly clock: Clock,
    private readonly scheduler: Scheduler,
  ) {}

  onModuleInit(): void {
    if (!this.stripe.isConfigured) return;
    this.erasers.on('organization', async ({ organizationId }) =>
      this.expire(
        await this.prisma.purchase.findMany({ where: { organizationId, ...this.openCheckouts() } }),
      ),
    );
  }

  onApplicationBootstrap(): void {
    if (this.stripe.isConfigured)
      this.scheduler.every('expire checkouts', EXPIRY_INTERVAL_MS, () => this.expireUnusableCheckouts());
  }

  async create(request: InputOf<typeof createPurchase>): Promise<PurchaseView> {
    const { organization_id: organizationId, amount } = request.input;
    checkAmount(amount);
    const id = stableId('pur', organizationId, request.idempotencyKey ?? randomUUID());
    const purchase =
      (await this.prisma.purchase.findUnique({ where: { id } })) ?? (await this.open(id, request));
    if (purchase.amount !== amount) throw ToolboothError.from(keyReused);
    return toView(purchase);
  }

  async list(query: InputOf<typeof listPurchases>['input']): Promise<Page<PurchaseView>> {
    const { organization_id: organizationId, cursor, limit } = query;
    if (cursor === undefined && this.stripe.isConfigured) await this.refreshNewest(organizationId);
    const purchases = await this.prisma.purchase.findMany({
      where: { organizationId },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      ...(cursor !== undefined && { cursor: { id: cursor, organizationId }, skip: 1 }),
      take: limit + 1,
    });
    return pageOf(purchases.map(toView), limit, ({ id }) => id);
  }

  /** Closes the checkouts of organizations that have since been moved to a plan without tools. */
  async expireUnusableCheckouts(): Promise<void> {
    const open = await this.prisma.purchase.findMany({ where: this.openCheckouts() });
    const accounts = await this.prisma.account.findMany({
      where: { organizationId: { in: open.map(({ organizationId }) => organizationId) } },
    });
    const blocked = new Set(
      accounts
        .filter((account) => !this.plans.canUseCredits(account))
        .map(({ organizationId }) => organizationId),
    );
    await this.expire(open.filter(({ organizationId }) => blocked.has(organizationId)));
  }

  private async expire(purchases: Purchase[]): Promise<void> {
    for (const { id, sessionId } of purchases) {
      // Stripe's own event then sets the status, since the buyer may just have paid.
      await this.stripe.expireCheckout(sessionId);
      await this.prisma.purchase.update({ where: { id }, data: { checkoutUrl: null } });
    }
  }

  private async refreshNewest(organizationId: string): Promise<void> {
    const open = await this.prisma.purchase.findMany({
      where: { organizationId, ...this.openCheckouts() },
      orderBy: { createdAt: 'desc' },
      take: MAX_REFRESHED_CHECKOUTS,
    });
    await Promise.all(open.map((purchase) => this.payments.refresh(purchase)));
  }

  private async open(id: string, request: InputOf<typeof createPurchase>): Promise<Purchase> {
    const { organization_id: organizationId, amount } = request.input;
    await this.checkCanBuy(this.prisma, await readAccount(this.prisma, organizationId));
    // Nobody can pay before they have the address, so the row is there before any event about it.
    const checkout = await this.stripe.openCheckout({ id, organizationId, amount });

    return this.prisma.$transaction(async (transaction) => {
      const account = await lockAccount(transaction, organizationId);
      const earlier = await transaction.purchase.findUnique({ where: { id } });
      if (earlier) return earlier;
      await this.checkCanBuy(transaction, account);
      const targetName = `$${formatUsd(amount)} of credits`;
      await this.audit.record(transaction, createPurchase, request, { targetId: id, targetName });
      const createdAt = new Date(this.clock.now());
      return transaction.purchase.create({ data: { id, organizationId, amount, createdAt, ...checkout } });
    });
  }

  private async checkCanBuy(database: Transaction, account: Account): Promise<void> {
    const { organizationId, plan } = account;
    if (!this.plans.canUseCredits(account)) {
      const message = `The ${plan} plan does not include tools, so credits could not be used. Nothing was paid. Ask the operator for another plan.`;
      throw new ToolboothError('plan_feature_unavailable', message);
    }
    const open = await database.purchase.count({ where: { organizationId, ...this.openCheckouts() } });
    if (open >= MAX_OPEN_CHECKOUTS) {
      const message = `An organization can have ${MAX_OPEN_CHECKOUTS} unpaid purchases. Pay one of them, or wait a day for them to expire.`;
      throw new ToolboothError('conflict', message);
    }
  }

  private openCheckouts(): { checkoutUrl: { not: null }; createdAt: { gt: Date } } {
    return { checkoutUrl: { not: null }, createdAt: { gt: new Date(this.clock.now() - CHECKOUT_TTL_MS) } };
  }
}

function checkAmount(amount: NanoUsd): void {
  if (amount >= MIN_AMOUNT && amount <= MAX_AMOUNT && amount % CENT === 0n) return;
  const message = `\`amount\` must be whole cents, from $${formatUsd(MIN_AMOUNT)} to $${formatUsd(MAX_AMOUNT)}.`;
  throw new ToolboothError('invalid_request', message, { param: 'amount' });
}

function toView({ id, createdAt, amount, status, refunded, disputed, checkoutUrl }: Purchase): PurchaseView {
  return {
    id,
    created_at: createdAt.toISOString(),
    amount,
    status,
    refunded,
    disputed,
    checkout_url: checkoutUrl,
  };
}
