import { ToolboothError } from '@toolbooth/contracts';
import type { User } from '../generated/client.js';
import { type Transaction, violates } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';

export function requireEnabled(user: User): void {
  if (user.disabled)
    throw new ToolboothError('forbidden', 'This account is disabled. Ask the operator to enable it.');
}

export function requireHasPassword(user: User): void {
  if (!user.passwordHash)
    throw new ToolboothError('forbidden', 'You use single sign-on, so change your password at its provider.');
}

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

export async function addUser(
  { user }: Transaction,
  data: Pick<User, 'email' | 'emailVerified' | 'passwordHash'>,
): Promise<User> {
  try {
    return await user.create({ data: { id: newId('user'), ...data } });
  } catch (error) {
    throw violates(error, 'unique')
      ? new ToolboothError('conflict', 'This address already has an account. Sign in instead.', {
          cause: error,
        })
      : error;
  }
}
