import type { User } from '../generated/client.js';
import type { Transaction } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';

export function findOrAddUser({ user }: Transaction, email: string): Promise<User> {
  return user.upsert({ where: { email }, create: { id: newId('user'), email }, update: { email } });
}

/** Gives an account to the proven holder of its address, and shuts out whoever used it before. */
export async function claimAccount(
  transaction: Transaction,
  userId: string,
  passwordHash: string | null,
): Promise<User> {
  await transaction.session.deleteMany({ where: { userId } });
  await transaction.connectedApp.deleteMany({ where: { userId } });
  return transaction.user.update({ where: { id: userId }, data: { passwordHash, emailVerified: true } });
}
