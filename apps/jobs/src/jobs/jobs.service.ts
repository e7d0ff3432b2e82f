import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  type cancelJob,
  type getJob,
  type InputOf,
  isGenerationId,
  type Job,
  jobNotFound,
  type JobRequest,
  type JobScope,
  type JobsFilter,
  type listJobs,
  type NewJob,
  type Page,
  readJobRequest,
  ToolboothError,
  wakeJob,
} from '@toolbooth/contracts';
import { takeLock } from '@toolbooth/database';
import { badCursor, pageOf } from '@toolbooth/service';
import type { Job as StoredJob, Prisma as Generated } from '../generated/client.js';
import { Prisma, type Transaction } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { QueuesService, type Step } from '../queues/queues.service.js';
import { oldestKept } from '../retention/retention.service.js';
import { DeliveriesService } from '../webhooks/deliveries.service.js';
import { eventOfApproval } from '../webhooks/events.js';
import { awaitingApproval, MAX_WAITING_APPROVALS } from './approval-state.js';
import { toJob } from './job-view.js';
import { replaceSteps } from './jobs.repository.js';

export type JobRow = Omit<StoredJob, 'state'>;
type Owner = JobScope | { organizationId: string; projectId?: string };

const omit = { state: true } as const;

/** Each change to a job commits together with the step that it queues. */
@Injectable()
export class JobsService implements OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly queues: QueuesService,
    private readonly deliveries: DeliveriesService,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.listen(wakeJob, ({ id }) => {
      // If this fails, the step that is queued finds the same result a little later.
      this.change((transaction) => this.stepNow(transaction, [id], { cancel: false })).catch(() => undefined);
    });
  }

  async create(newJob: NewJob): Promise<Job> {
    const { id, tool, organizationId, projectId, provider, servedBy, spender, approvalExpiresAt } = newJob;
    const step = immediateStep(id, organizationId);
    const data: Generated.JobCreateManyInput = {
      ...{ id, tool, organizationId, projectId, provider, servedBy },
      spenderKind: spender?.kind,
      spenderId: spender?.id,
      childId: newJob.childId,
      userId: spender?.userId,
      isPersonal: newJob.personId !== undefined,
      state: new Uint8Array(newJob.state),
      stepId: step.id,
      ...(approvalExpiresAt && { approval: 'pending', approvalExpiresAt: new Date(approvalExpiresAt) }),
    };
    const hasDeliveries = await this.change(async (transaction) => {
      const { count } = await transaction.job.createMany({ data, skipDuplicates: true });
      if (count === 0) return false;
      await this.queues.steps.add(transaction, [step]);
      return approvalExpiresAt !== undefined && this.requestApproval(transaction, newJob, approvalExpiresAt);
    });
    if (hasDeliveries) this.queues.deliveries.notify();
    return this.get(newJob);
  }

  async get({ id, projectId, childId }: InputOf<typeof getJob>): Promise<Job> {
    return toJob(await this.find(id, { projectId, childId }));
  }

  list({ projectId, childId, ...filter }: InputOf<typeof listJobs>): Promise<Page<Job>> {
    return this.findPage({ projectId, childId }, filter, toJob);
  }

  async cancel(request: InputOf<typeof cancelJob>): Promise<Job> {
    const job = await this.get(request);
    if (job.status === 'running')
      await this.change((transaction) => this.stepNow(transaction, [job.id], { cancel: true }));
    return job;
  }

  async find(id: string, owner: Owner): Promise<JobRow> {
    const row =
      isGenerationId(id) && (await this.prisma.job.findFirst({ where: { id, ...keptOf(owner) }, omit }));
    if (!row) throw jobNotFound();
    return row;
  }

  async findPage<Item extends { id: string }>(
    owner: Owner,
    { status, limit, cursor }: JobsFilter,
    toItem: (row: JobRow) => Item,
  ): Promise<Page<Item>> {
    if (cursor !== undefined && !isGenerationId(cursor)) throw badCursor();
    const where = { ...keptOf(owner), status, id: { lt: cursor } };
    const rows = await this.prisma.job.findMany({ where, omit, orderBy: { id: 'desc' }, take: limit + 1 });
    return pageOf(rows.map(toItem), limit, ({ id }) => id);
  }

  /** Null once the job has ended. */
  async requestOf(id: string): Promise<JobRequest | null> {
    const row = await this.prisma.job.findUnique({ where: { id }, select: { state: true } });
    return row?.state ? this.bus.request(readJobRequest, { state: row.state }) : null;
  }

  /** A transaction that queues steps. */
  async change<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const result = await this.prisma.$transaction(work);
    this.queues.steps.notify();
    return result;
  }

  /** Puts a step that is due now in place of the one that is waiting or under way. */
  async stepNow(transaction: Transaction, ids: string[], { cancel }: { cancel: boolean }): Promise<void> {
    const jobs = await replaceSteps(transaction, ids, cancel);
    if (jobs.length === 0) return;
    const steps = jobs.map(({ jobId, organizationId, stepId }) =>
      immediateStep(jobId, organizationId, stepId),
    );
    await this.queues.steps.remove(
      transaction,
      jobs.map(({ oldStepId }) => oldStepId),
    );
    await this.queues.steps.add(transaction, steps);
  }

  private async requestApproval(transaction: Transaction, job: NewJob, expiresAt: number): Promise<boolean> {
    // Requests take turns, so that they cannot pass the limit together.
    await takeLock(transaction, `approvals of ${job.organizationId}`);
    if (
      (await transaction.job.count({ where: awaitingApproval(job.organizationId) })) > MAX_WAITING_APPROVALS
    )
      throw new ToolboothError(
        'rate_limit_exceeded',
        `Your organization has ${MAX_WAITING_APPROVALS} calls waiting for approval. Ask an admin to decide some, and try again.`,
        { retryAfterMs: 60_000 },
      );
    return this.deliveries.add(transaction, eventOfApproval(job, expiresAt));
  }
}

function immediateStep(
  jobId: string,
  organizationId: string,
  id: string = randomUUID(),
): Task<Step> & { waitMs: 0 } {
  return { id, organizationId, data: { jobId, failures: 0 }, waitMs: 0 };
}

function keptOf(owner: Owner): Generated.JobWhereInput {
  return { ...owner, OR: [{ endedAt: null }, { endedAt: { gte: oldestKept() } }] };
}
