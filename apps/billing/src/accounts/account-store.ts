import type { Account, Prisma } from '../generated/client.js';

export type Transaction = Prisma.TransactionClient;

/** An account is opened when it is first mentioned. */
export async function readAccount(database: Transaction, organizationId: string): Promise<Account> {
  const account = await database.account.findUnique({ where: { organizationId } });
  return account ?? changeAccount(database, organizationId, {});
}

/** Locks the account until the transaction ends, and voids what any replica remembers of it. */
export async function changeAccount(
  database: Transaction,
  organizationId: string,
  changes: Prisma.AccountUpdateInput,
): Promise<Account> {
  await database.account.createMany({ data: { organizationId }, skipDuplicates: true });
  return database.account.update({
    where: { organizationId },
    data: { ...changes, version: { increment: 1 } },
  });
}
