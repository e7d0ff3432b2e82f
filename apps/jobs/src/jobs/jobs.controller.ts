import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  cancelJob,
  createJob,
  getJob,
  type InputOf,
  isGenerationId,
  type Job,
  listJobs,
  type NewJob,
  type Page,
  ToolboothError,
} from '@toolbooth/contracts';
import { badCursor, pageOf } from '@toolbooth/service';
import type { Prisma as Generated } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { oldestKept } from '../retention.js';
import { JobStore } from './job-store.js';
import { toJob } from './job-view.js';

const omit = { state: true } as const;

@Controller()
export class JobsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly store: JobStore,
  ) {}

  @Handles(createJob)
  async create(job: NewJob): Promise<Job> {
    await this.store.create(job);
    return this.get(job);
  }

  @Handles(getJob)
  async get({ id, projectId }: InputOf<typeof getJob>): Promise<Job> {
    const row =
      isGenerationId(id) && (await this.prisma.job.findFirst({ where: { id, ...keptOf(projectId) }, omit }));
    if (row) return toJob(row);
    throw new ToolboothError(
      'job_not_found',
      'This project has no such job. Jobs are kept for 7 days after they end.',
    );
  }

  @Handles(listJobs)
  async list({ projectId, status, limit, cursor }: InputOf<typeof listJobs>): Promise<Page<Job>> {
    if (cursor !== undefined && !isGenerationId(cursor)) throw badCursor();
    const where = { ...keptOf(projectId), status, id: { lt: cursor } };
    const rows = await this.prisma.job.findMany({ where, omit, orderBy: { id: 'desc' }, take: limit + 1 });
    return pageOf(rows, limit, ({ id }) => id, toJob);
  }

  @Handles(cancelJob)
  async cancel(request: InputOf<typeof cancelJob>): Promise<Job> {
    const job = await this.get(request);
    if (job.status === 'running') await this.store.stepNow(job.id, { cancel: true });
    return job;
  }
}

function keptOf(projectId: string): Generated.JobWhereInput {
  return { projectId, OR: [{ endedAt: null }, { endedAt: { gte: oldestKept() } }] };
}
