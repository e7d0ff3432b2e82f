import { ToolboothError } from '@toolbooth/contracts';
import { takeLock } from '@toolbooth/database';
import type { Trust } from '../generated/client.js';
import { findLoosened } from '../restrictions/admin-restrictions.js';
import type { Transaction } from '../storage/prisma.js';
import { startingWith } from '../storage/rows.js';
import { covers, patternsMatching } from './subjects.js';

type Rival = Pick<Trust, 'name' | 'organizationId' | 'projectId' | 'subject'>;

/** One lock for all trusts of the installation, since an issuer's subjects are shared by all teams. */
export async function lockTrusts(transaction: Transaction): Promise<void> {
  await takeLock(transaction, 'auth: trusts');
}

/** The other trusts that match some of the same tokens. */
export function findOverlapping(
  transaction: Transaction,
  { id, issuer, audience, subject }: Trust,
): Promise<Rival[]> {
  const wider = { subject: { in: patternsMatching(subject) } };
  const narrower = subject.endsWith('*') ? [{ subject: startingWith(subject.slice(0, -1)) }] : [];
  return transaction.trust.findMany({
    where: { issuer, audience, id: { not: id }, OR: [wider, ...narrower] },
    select: { name: true, organizationId: true, projectId: true, subject: true },
  });
}

/** Only the operator can get this far with an overlap, so the refusal may name another team's trust. */
export function requireNoConflict({ projectId, subject }: Trust, overlapping: Rival[]): void {
  const rival = overlapping.find((other) => other.projectId !== projectId || other.subject === subject);
  if (!rival) return;
  throw new ToolboothError(
    'conflict',
    `The trust "${rival.name}" (${rival.subject}) of project ${rival.projectId} in ${rival.organizationId} matches the same tokens. Use another subject or audience, or change that trust.`,
    { param: 'subject' },
  );
}

/** What an admin may change: nothing that lets in more tokens, or lets one do more. */
export function requireNarrowed(before: Trust, after: Trust, overlapping: Rival[]): void {
  // A longer subject would take tokens from a trust in between, whose rules may be stricter.
  const overtakes = overlapping.some(
    ({ subject }) => covers(subject, after.subject) && covers(before.subject, subject),
  );
  const param =
    (['name', 'issuer', 'audience'] as const).find((field) => before[field] !== after[field]) ??
    (!covers(before.subject, after.subject) || overtakes ? 'subject' : findLoosened(before, after));
  if (param === undefined) return;
  throw new ToolboothError(
    'forbidden',
    `An admin can only narrow or remove a trust. Ask the operator to make this change to \`${param}\`.`,
    { param },
  );
}
