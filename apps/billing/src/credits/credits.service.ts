import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  formatUsd,
  grantCredits,
  type InputOf,
  type listCreditHistory,
  type OutputOf,
  type Page,
  ToolboothError,
  usd,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { numberIn, pageOf } from '@toolbooth/service';
import { lockAccount, type Transaction } from '../accounts/account-rows.js';
import { Clock } from '../clock.js';
import type { Account, CreditEntry } from '../generated/client.js';
import { keyReused } from '../holds/refusals.js';
import { availableOf, balanceOf } from '../limits/counters.js';
import { NamesService } from '../names/names.service.js';
import { lowBalanceNotices } from '../notices/thresholds.js';
import { planIdAfterCredit } from '../plans/plans.service.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';

/** A little under what a Postgres bigint holds. */
const MAX_CREDITS = usd(9_000_000_000);

type CreditView = OutputOf<typeof grantCredits>;
type NewCreditEntry = Pick<CreditEntry, 'id' | 'organizationId' | 'kind' | 'amount' | 'reason'>;

@Injectable()
export class CreditsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly names: NamesService,
    private readonly audit: AuditOutbox,
    private readonly clock: Clock,
  ) {}

  async grant(request: InputOf<typeof grantCredits>): Promise<CreditView> {
    const { organization_id: organizationId, amount, reason = null } = request.input;
    const id = stableId('cred', organizationId, request.idempotencyKey ?? randomUUID());
    const targetName = await this.names.nameOf(organizationId);
    const entry = await this.prisma.$transaction(async (transaction) => {
      const account = await lockAccount(transaction, organizationId);
      const earlier = await transaction.creditEntry.findUnique({ where: { id } });
      if (earlier) return earlier;

      const added = await this.add(transaction, { id, organizationId, kind: 'grant', amount, reason });
      await this.audit.record(transaction, grantCredits, request, {
        targetId: id,
        targetName,
        before: { balance: balanceOf(account), plan: account.plan },
        after: { balance: added.balance, plan: planIdAfterCredit(account) },
      });
      return added;
    });
    if (entry.amount !== amount || entry.reason !== reason) throw ToolboothError.from(keyReused);
    return toView(entry);
  }

  async list(query: InputOf<typeof listCreditHistory>['input']): Promise<Page<CreditView>> {
    const entries = await this.prisma.creditEntry.findMany({
      where: { organizationId: query.organization_id, accountVersion: { lt: numberIn(query.cursor) } },
      orderBy: { accountVersion: 'desc' },
      take: query.limit + 1,
    });
    const page = pageOf(entries, query.limit, ({ accountVersion }) => String(accountVersion));
    return { ...page, items: page.items.map(toView) };
  }

  /** Writes a credit entry and applies it to its account. */
  async add(transaction: Transaction, entry: NewCreditEntry): Promise<CreditEntry> {
    const { organizationId } = entry;
    const now = this.clock.now();
    const data = applyEntry(await lockAccount(transaction, organizationId), entry);
    const account = await transaction.account.update({ where: { organizationId }, data });
    await transaction.notice.createMany({
      data: lowBalanceNotices(account, -entry.amount, now),
      skipDuplicates: true,
    });
    return transaction.creditEntry.create({
      data: {
        ...entry,
        accountVersion: account.version,
        createdAt: new Date(now),
        balance: balanceOf(account),
      },
    });
  }
}

/** The account's fields that an entry changes. Only a refund or a dispute may overdraw it. */
function applyEntry(account: Account, { kind, amount }: NewCreditEntry): Partial<Account> {
  if (kind === 'refund' || kind === 'dispute') return { reversed: account.reversed - amount };

  const credited = account.credited + amount;
  if (amount > 0n) {
    if (credited <= MAX_CREDITS) return { credited, plan: planIdAfterCredit(account) };
    throw badAmount(`An organization can be given $${formatUsd(MAX_CREDITS)} in all.`);
  }
  const available = availableOf(account);
  if (-amount <= available) return { credited, takenBack: account.takenBack - amount };
  throw badAmount(`At most $${formatUsd(available)} can be taken back: the rest is spent or held.`);
}

function badAmount(reason: string): ToolboothError {
  return new ToolboothError('invalid_request', `${reason} Choose a smaller amount.`, { param: 'amount' });
}

function toView({ id, createdAt, kind, amount, reason, balance }: CreditEntry): CreditView {
  return { id, created_at: createdAt.toISOString(), kind, amount, reason, balance };
}
