import { formatUsd, ToolboothError, usd } from '@toolbooth/contracts';
import { changeAccount, type Transaction } from '../accounts/account-store.js';
import type { CreditEntry } from '../generated/client.js';
import { balanceOf } from '../limits/counters.js';
import { lowBalanceNotices } from '../notices/crossings.js';
import { FIRST_PAID_PLAN, FREE_PLAN } from '../plans/terms.js';

/** A little under what a Postgres bigint holds. */
const MOST_CREDITS = usd(9_000_000_000);

type Posting = Pick<CreditEntry, 'id' | 'organizationId' | 'kind' | 'amount' | 'reason'>;

/** Moves an account's credits, once for each id: a repeat gets the entry that is there. */
export async function postCredit(
  transaction: Transaction,
  posting: Posting,
  now: number,
): Promise<CreditEntry> {
  const { id, organizationId, kind, amount } = posting;
  const before = await changeAccount(transaction, organizationId, {});
  const earlier = await transaction.creditEntry.findUnique({ where: { id } });
  if (earlier) return earlier;

  const isNewMoney = kind === 'grant' || kind === 'purchase';
  if (isNewMoney && before.credited + amount > MOST_CREDITS) {
    const message = `An organization can be given $${formatUsd(MOST_CREDITS)} in all. Choose a smaller amount.`;
    throw new ToolboothError('invalid_request', message, { param: 'amount' });
  }
  const account = await transaction.account.update({
    where: { organizationId },
    data: isNewMoney
      ? {
          credited: { increment: amount },
          plan: before.plan === FREE_PLAN && before.credited === 0n ? FIRST_PAID_PLAN : undefined,
        }
      : { reversed: { decrement: amount } },
  });
  await transaction.notice.createMany({
    data: lowBalanceNotices(account, -amount, now),
    skipDuplicates: true,
  });
  return transaction.creditEntry.create({
    data: {
      ...posting,
      accountVersion: account.version,
      createdAt: new Date(now),
      balance: balanceOf(account),
    },
  });
}
