import type { Transaction } from '../prisma.js';
import type { WebhookEvent } from './events.js';

/** Makes parallel creations count one another. */
export async function lockOrganization(transaction: Transaction, organizationId: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('jobs.webhooks'), hashtext(${organizationId}))`;
}

/** The lock keeps a webhook from being deleted before its deliveries are written. */
export function lockSubscribers(
  transaction: Transaction,
  { organizationId, type }: WebhookEvent,
): Promise<{ id: string }[]> {
  return transaction.$queryRaw`
    SELECT id FROM webhooks
    WHERE organization_id = ${organizationId} AND NOT disabled AND (events = '{}' OR ${type} = ANY (events))
    FOR KEY SHARE`;
}

/** A success, which is a null `error`, writes only if it ends a run of failures. */
export async function recordAttempt(
  transaction: Transaction,
  id: string,
  error: string | null,
): Promise<void> {
  await transaction.$executeRaw`
    UPDATE webhooks SET
      last_error = ${error},
      failing_since = CASE WHEN ${error}::text IS NOT NULL THEN coalesce(failing_since, now()) END
    WHERE id = ${id} AND last_error IS DISTINCT FROM ${error}`;
}
