import { Injectable } from '@nestjs/common';
import {
  cancelOrganizationJob,
  type InputOf,
  jobScopeOf,
  type listOrganizationJobs,
  type OutputOf,
  type Page,
  type Spender,
  ToolboothError,
  withoutToolMessage,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { toJob } from './job-view.js';
import { type JobRow, JobsService } from './jobs.service.js';
import { erasedRequest, type RequestView, toRequestView } from './request-view.js';

export type JobView = OutputOf<typeof cancelOrganizationJob>;

/** Jobs as the management API shows them: across an organization's projects, and with what was asked. */
@Injectable()
export class ManagementService {
  constructor(
    private readonly jobs: JobsService,
    private readonly audit: AuditOutbox,
  ) {}

  list(input: InputOf<typeof listOrganizationJobs>['input']): Promise<Page<JobView>> {
    return this.jobs.findPage(
      { organizationId: input.organization_id, projectId: input.project_id },
      input,
      toView,
    );
  }

  async get(organizationId: string, id: string): Promise<JobView & RequestView> {
    const row = await this.jobs.find(id, { organizationId });
    const request = await this.jobs.requestOf(id);
    return { ...toView(row), ...(request ? toRequestView(request) : erasedRequest) };
  }

  async cancel(request: InputOf<typeof cancelOrganizationJob>): Promise<JobView> {
    const { organization_id: organizationId, job_id: id } = request.input;
    const row = await this.jobs.find(id, { organizationId });
    await this.jobs.change(async (transaction) => {
      await this.jobs.stepNow(transaction, [id], { cancel: true });
      await this.audit.record(transaction, cancelOrganizationJob, request, { targetName: row.tool });
    });
    return toView(row);
  }

  /** A signed-in member also sees what their own keys and apps asked, and a key what its children asked. */
  async getOwnRequest(reader: Spender, id: string): Promise<RequestView> {
    await this.jobs.find(id, jobScopeOf(reader));
    const request = await this.jobs.requestOf(id);
    if (!request) return erasedRequest;
    const { spender } = request;
    const isOwn = spender.id === reader.id && spender.subject === reader.subject;
    if (isOwn || (reader.kind === 'member' && spender.userId === reader.id)) return toRequestView(request);
    throw new ToolboothError('forbidden', 'Only whoever started a job, and admins, can see its arguments.');
  }
}

function toView(row: JobRow): JobView {
  const { id, tool, status, provider, servedBy, createdAt, progress, error, usage } = toJob(row);
  return {
    id,
    tool,
    status,
    project_id: row.projectId,
    caller_kind: row.spenderKind,
    caller_id: row.spenderId,
    provider,
    served_by: servedBy,
    created_at: new Date(createdAt).toISOString(),
    ended_at: row.endedAt?.toISOString() ?? null,
    progress,
    // The source's error message may reveal something of the person's account.
    error: error && row.isPersonal ? withoutToolMessage(error) : error,
    usage: usage && { cost: usage.costNanoUsd, charged: usage.chargedNanoUsd, is_byok: usage.isByok },
  };
}
