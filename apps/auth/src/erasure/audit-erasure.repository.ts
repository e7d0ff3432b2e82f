import { eraseOrganization } from '@toolbooth/contracts';
import { Prisma as Generated } from '../generated/client.js';
import type { Prisma } from '../storage/prisma.js';
import { containing, escapeLike } from '../storage/rows.js';

export const ERASED = 'Erased';
const ERASED_DETAILS = { targetName: null, detailsJson: '{}', changesJson: '{}' };
const ENTRIES_PER_RANGE = 10_000;

interface Range {
  organizationId?: string | null;
  id: { gt: string; lte: string };
}

export async function eraseLogOf(prisma: Prisma, organizationId: string): Promise<void> {
  for await (const range of rangesOf(prisma, organizationId)) {
    await prisma.auditRecord.updateMany({ where: range, data: ERASED_DETAILS });
    await prisma.auditRecord.updateMany({
      where: { ...range, actorId: { not: null }, action: { not: eraseOrganization.name } },
      data: { actorLabel: ERASED },
    });
  }
}

export async function eraseActor(prisma: Prisma, actorId: string): Promise<void> {
  for await (const range of rangesOf(prisma))
    await prisma.auditRecord.updateMany({ where: { ...range, actorId }, data: { actorLabel: ERASED } });
}

export async function eraseMentionsOfSlug(prisma: Prisma, slug: string): Promise<void> {
  for await (const range of rangesOf(prisma, null))
    await prisma.auditRecord.updateMany({
      where: { ...range, detailsJson: containing(JSON.stringify(slug)) },
      data: { detailsJson: ERASED_DETAILS.detailsJson },
    });
}

/** Empties the entries that are about a person, their keys, apps or tokens, or that hold their address. */
export async function eraseMentionsOfPerson(prisma: Prisma, userId: string, email: string): Promise<void> {
  const owned = Generated.sql`
    SELECT id FROM api_keys WHERE user_id = ${userId}
    UNION ALL SELECT id FROM connected_apps WHERE user_id = ${userId}
    UNION ALL SELECT id FROM management_tokens WHERE user_id = ${userId}`;
  // With its quotes, so that ada@example.com does not match nada@example.com.
  const address = `%${escapeLike(JSON.stringify(email))}%`;
  for await (const { id } of rangesOf(prisma)) {
    await prisma.$executeRaw`
      UPDATE audit_log SET target_name = NULL, details_json = '{}', changes_json = '{}'
      WHERE id > ${id.gt} AND id <= ${id.lte} AND (
        target_id = ${userId} OR target_id IN (${owned})
        OR (actor_id = ${userId} AND starts_with(target_id, 'app_'))
        OR target_name = ${email} OR details_json ILIKE ${address} OR changes_json ILIKE ${address}
      )`;
    await prisma.$executeRaw`
      UPDATE audit_log SET actor_label = ${ERASED}
      WHERE id > ${id.gt} AND id <= ${id.lte} AND actor_id IN (${owned})`;
  }
}

/** Cuts the log, or one organization's part of it, into filters. It has no bound, and a statement has a deadline. */
async function* rangesOf({ auditRecord }: Prisma, organizationId?: string | null): AsyncGenerator<Range> {
  for (let gt = ''; ;) {
    const { _max: last } = await auditRecord.aggregate({
      where: { organizationId, id: { gt } },
      orderBy: { id: 'asc' },
      take: ENTRIES_PER_RANGE,
      _max: { id: true },
    });
    if (last.id === null) return;
    yield { organizationId, id: { gt, lte: last.id } };
    gt = last.id;
  }
}
