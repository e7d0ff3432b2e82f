import { Injectable } from '@nestjs/common';
import type { AuditEntry, InputOf, listWholeAuditLog, OutputOf, Page } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { numberIn } from '@toolbooth/service';
import type { AuditRecord, Prisma as Types } from '../generated/client.js';
import { Prisma } from '../storage/prisma.js';
import { newestFirst, toPage } from '../storage/rows.js';
import { storeAuditEntry } from './audit-log.js';
import { assignPositions } from './audit.repository.js';
import { summaryOf } from './summary.js';

export type AuditResponse = OutputOf<typeof listWholeAuditLog>['items'][number];

@Injectable()
export class AuditService {
  constructor(
    private readonly prisma: Prisma,
    private readonly database: Database,
  ) {}

  /** Takes an entry from another service's outbox, which may send it more than once. */
  async record(entry: AuditEntry): Promise<undefined> {
    await storeAuditEntry(this.prisma, entry);
  }

  async list({ input }: InputOf<typeof listWholeAuditLog>): Promise<Page<AuditResponse>> {
    const where = { organizationId: input.organization_id, action: input.action, actorId: input.actor_id };
    const { items, nextCursor } =
      input.order === 'asc'
        ? await this.follow(input, where)
        : toPage(input, await this.prisma.auditRecord.findMany(newestFirst(input, where)));
    const organizations = await this.prisma.organization.findMany({
      where: { id: { in: [...new Set(items.flatMap(({ organizationId }) => organizationId ?? []))] } },
      select: { id: true, name: true },
    });
    const names = new Map<string | null, string>(organizations.map(({ id, name }) => [id, name]));
    return { items: items.map((record) => toResponse(record, names.get(record.organizationId))), nextCursor };
  }

  private async follow(
    { cursor, limit }: InputOf<typeof listWholeAuditLog>['input'],
    where: Types.AuditRecordWhereInput,
  ): Promise<Page<AuditRecord>> {
    const after = numberIn(cursor) ?? 0;
    await assignPositions(this.database);
    const items = await this.prisma.auditRecord.findMany({
      where: { ...where, position: { gt: after } },
      orderBy: { position: 'asc' },
      take: limit,
    });
    return { items, nextCursor: items.at(-1)?.position?.toString() ?? null };
  }
}

function toResponse(record: AuditRecord, organizationName: string | null = null): AuditResponse {
  const fields = {
    id: record.id,
    created_at: record.createdAt.toISOString(),
    action: record.action,
    organization_id: record.organizationId,
    actor_kind: record.actorKind,
    actor_id: record.actorId,
    actor_label: record.actorLabel,
    target_id: record.targetId,
    details: JSON.parse(record.detailsJson) as AuditResponse['details'],
    target_name: record.targetName,
    changes: JSON.parse(record.changesJson) as AuditResponse['changes'],
    organization_name: organizationName,
  };
  return { ...fields, summary: summaryOf(fields) };
}
