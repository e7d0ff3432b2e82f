import { Injectable } from '@nestjs/common';
import {
  decideApproval,
  generationTime,
  type InputOf,
  isGenerationId,
  type listApprovals,
  type OutputOf,
  ToolboothError,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { badCursor } from '@toolbooth/service';
import { awaitingApproval } from '../jobs/approval-state.js';
import { type JobRow, JobsService } from '../jobs/jobs.service.js';
import { toRequestView } from '../jobs/request-view.js';
import { Prisma } from '../prisma.js';

/** A page ends early once its arguments come to this much. */
const MAX_PAGE_CHARS = 4_000_000;
const REQUESTS_AT_ONCE = 20;

export type ApprovalView = OutputOf<typeof decideApproval>;
export type ApprovalsPage = OutputOf<typeof listApprovals>;

/** A decision is a column of the job, which the job's next step carries to the router. */
@Injectable()
export class ApprovalsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly jobs: JobsService,
    private readonly audit: AuditOutbox,
  ) {}

  async list({
    organization_id,
    limit,
    cursor,
  }: InputOf<typeof listApprovals>['input']): Promise<ApprovalsPage> {
    if (cursor !== undefined && !isGenerationId(cursor)) throw badCursor();
    const rows = await this.prisma.job.findMany({
      where: { ...awaitingApproval(organization_id), id: { gt: cursor } },
      omit: { state: true },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    const items: ApprovalsPage['items'] = [];
    let [read, chars] = [0, 0];
    while (read < Math.min(rows.length, limit) && chars < MAX_PAGE_CHARS) {
      const some = rows.slice(read, Math.min(read + REQUESTS_AT_ONCE, limit));
      const requests = await Promise.all(some.map(({ id }) => this.jobs.requestOf(id)));
      for (const [index, row] of some.entries()) {
        const request = requests[index];
        if (request) items.push({ ...toView(row), ...toRequestView(request) });
        chars += request?.argumentsJson.length ?? 0;
      }
      read += some.length;
    }
    return { items, nextCursor: read < rows.length ? (rows[read - 1]?.id ?? null) : null };
  }

  async count(organizationId: string): Promise<{ count: number }> {
    return { count: await this.prisma.job.count({ where: awaitingApproval(organizationId) }) };
  }

  async decide(request: InputOf<typeof decideApproval>): Promise<ApprovalView> {
    const { organization_id: organizationId, job_id: id, decision, reason } = request.input;
    const job = await this.jobs.find(id, { organizationId });
    const approval = decision === 'approve' ? 'approved' : 'denied';
    await this.jobs.change(async (transaction) => {
      const { count } = await transaction.job.updateMany({
        where: { ...awaitingApproval(organizationId), id },
        data: { approval, approvalReason: reason },
      });
      if (count === 0)
        throw new ToolboothError(
          'conflict',
          'This job is not waiting for approval. It may have been decided or cancelled, or have expired.',
        );
      await this.jobs.stepNow(transaction, [id], { cancel: false });
      await this.audit.record(transaction, decideApproval, request, { targetName: job.tool });
    });
    return toView({ ...job, approval });
  }
}

function toView({ id, tool, projectId, approval, approvalExpiresAt }: JobRow): ApprovalView {
  return {
    id,
    tool,
    project_id: projectId,
    status: approval ?? 'pending',
    created_at: new Date(generationTime(id)).toISOString(),
    expires_at: approvalExpiresAt?.toISOString() ?? '',
  };
}
