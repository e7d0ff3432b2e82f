import type { Transaction } from '../accounts/account-rows.js';

/** There may be no row to lock yet, as when a refund arrives before its payment. */
export async function lockPayment(transaction: Transaction, payment: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${payment}, 0))`;
}
