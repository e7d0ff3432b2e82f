import { stringifyWithUsd } from '@toolbooth/contracts';
import type { User } from '../generated/client.js';
import type { Transaction } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';

/** Records what a person did on the sign-in pages, which no gateway sees. */
export async function recordOwnAction(
  transaction: Transaction,
  user: User,
  action: `auth.${string}.${string}`,
  {
    organizationId,
    targetId = user.id,
    details = {},
  }: { organizationId?: string; targetId?: string; details?: object } = {},
): Promise<void> {
  const actor = { actorKind: 'person', actorId: user.id, actorLabel: user.email };
  await transaction.auditRecord.create({
    data: {
      id: newId('aud'),
      action,
      organizationId,
      targetId,
      detailsJson: stringifyWithUsd(details),
      ...actor,
    },
  });
}
