import { randomUUID } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createPurchase,
  formatUsd,
  type InputOf,
  listPurchases,
  type NanoUsd,
  type OutputOf,
  receiveStripeEvent,
  ToolboothError,
  usd,
} from '@toolbooth/contracts';
import { pageOf } from '@toolbooth/service';
import { Clock } from '../clock.js';
import type { Purchase } from '../generated/client.js';
import { keyReused } from '../holds/refusals.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';
import { Payments } from './payments.js';
import { StripeAccount } from './stripe-account.js';
import { CENT, newsOf } from './stripe-news.js';

const SMALLEST_PURCHASE = usd(5);
const LARGEST_PURCHASE = usd(25_000);

type PurchaseView = OutputOf<typeof createPurchase>;

@Controller()
export class PurchasesController {
  constructor(
    private readonly prisma: Prisma,
    private readonly stripe: StripeAccount,
    private readonly payments: Payments,
    private readonly clock: Clock,
  ) {}

  @Handles(createPurchase)
  async create({ input, idempotencyKey }: InputOf<typeof createPurchase>): Promise<PurchaseView> {
    const { organization_id: organizationId, amount } = input;
    checkAmount(amount);
    const id = stableId('pur', organizationId, idempotencyKey ?? randomUUID());
    let purchase = await this.prisma.purchase.findUnique({ where: { id } });
    if (!purchase) {
      // Nobody can pay before they have the address, so the row is there before any event about it.
      const checkout = await this.stripe.openCheckout({ id, organizationId, amount });
      const data = { id, organizationId, amount, createdAt: new Date(this.clock.now()), ...checkout };
      await this.prisma.purchase.createMany({ data, skipDuplicates: true });
      purchase = await this.prisma.purchase.findUniqueOrThrow({ where: { id } });
    }
    if (purchase.amount !== amount) throw ToolboothError.from(keyReused);
    return toView(purchase);
  }

  @Handles(listPurchases)
  async list({ input }: InputOf<typeof listPurchases>): Promise<OutputOf<typeof listPurchases>> {
    const { organization_id: organizationId, cursor, limit } = input;
    const purchases = await this.prisma.purchase.findMany({
      where: { organizationId },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      ...(cursor !== undefined && { cursor: { id: cursor, organizationId }, skip: 1 }),
      take: limit + 1,
    });
    return pageOf(purchases, limit, ({ id }) => id, toView);
  }

  @Handles(receiveStripeEvent)
  async receive(delivery: InputOf<typeof receiveStripeEvent>): Promise<undefined> {
    const event = this.stripe.verify(delivery);
    const news = event && newsOf(event);
    if (news) await ('sessionId' in news ? this.payments.takeSession(news) : this.payments.takeFact(news));
  }
}

function checkAmount(amount: NanoUsd): void {
  if (amount >= SMALLEST_PURCHASE && amount <= LARGEST_PURCHASE && amount % CENT === 0n) return;
  const message = `\`amount\` must be whole cents, from $${formatUsd(SMALLEST_PURCHASE)} to $${formatUsd(LARGEST_PURCHASE)}.`;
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
