import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { type Ending, jobEnded, type NewJob, type RunningStep } from '@toolbooth/contracts';
import { Metrics } from '@toolbooth/service';
import { Prisma } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { Queues, type Step } from '../queues/queues.js';
import { Deliveries } from '../webhooks/deliveries.js';
import { eventOfJob } from '../webhooks/events.js';
import { toJob } from './job-view.js';

/** What a step leaves of a job that goes on. Without `news` the step got no answer, and is repeated. */
export interface Advance {
  step: Task<Step>;
  waitMs: number;
  news?: Omit<RunningStep, 'waitMs'>;
}

/**
 * Every change to a job, each in one transaction with the step that it queues. A step's outcome is stored only
 * while the job still names that step, so of steps that race, one wins.
 */
@Injectable()
export class JobStore {
  private readonly endings;

  constructor(
    private readonly prisma: Prisma,
    private readonly queues: Queues,
    private readonly deliveries: Deliveries,
    private readonly bus: Bus,
    metrics: Metrics,
  ) {
    this.endings = metrics.counter('toolbooth_jobs_ended_total', 'Jobs that ended.', ['status']);
  }

  async create({ state, ...job }: NewJob): Promise<void> {
    const step = firstTry(job);
    await this.prisma.$transaction(async (transaction) => {
      const data = { ...job, state: new Uint8Array(state), stepId: step.id };
      const { count } = await transaction.job.createMany({ data, skipDuplicates: true });
      if (count === 1) await this.queues.steps.add(transaction, [step]);
    });
    this.queues.steps.hurry();
  }

  /** Puts a step that is due now in place of the one that is waiting or under way. */
  async stepNow(id: string, { cancel }: { cancel: boolean }): Promise<void> {
    await this.prisma.$transaction(async (transaction) => {
      // Only the first cancellation counts, or a caller who kept asking would keep discarding the steps.
      const [job] = await transaction.$queryRaw<{ organizationId: string; stepId: string }[]>`
        SELECT organization_id AS "organizationId", step_id AS "stepId" FROM jobs
        WHERE id = ${id} AND status = 'running' AND NOT (cancel_requested AND ${cancel}) FOR UPDATE`;
      if (!job) return;
      const step = firstTry({ id, ...job });
      const data = { stepId: step.id, ...(cancel && { cancelRequested: true }) };
      await transaction.job.updateMany({ where: { id }, data });
      await this.queues.steps.remove(transaction, [job.stepId]);
      await this.queues.steps.add(transaction, [step]);
    });
    this.queues.steps.hurry();
  }

  async advance(advances: Advance[]): Promise<void> {
    const nextSteps = advances.map(({ step: { organizationId, data }, waitMs, news }) => ({
      id: randomUUID(),
      organizationId,
      data: { jobId: data.jobId, failures: news ? 0 : data.failures + 1 },
      waitMs,
    }));
    const changes = advances.map(({ step, news }, index) => ({
      id: step.data.jobId,
      step_id: step.id,
      next_step_id: nextSteps[index]?.id,
      state: news && Buffer.from(news.state).toString('base64'),
      provider: news?.provider,
      served_by: news?.servedBy,
      progress: news?.progress && JSON.stringify(news.progress),
    }));
    await this.prisma.$transaction(async (transaction) => {
      const winners = await transaction.$queryRaw<{ stepId: string }[]>`
        UPDATE jobs SET
          step_id = change.next_step_id,
          state = coalesce(decode(change.state, 'base64'), jobs.state),
          provider = coalesce(change.provider, jobs.provider),
          served_by = CASE WHEN change.provider IS NULL THEN jobs.served_by ELSE change.served_by END,
          progress = coalesce(change.progress, jobs.progress)
        FROM json_to_recordset(${JSON.stringify(changes)}::json) AS change (
          id text, step_id uuid, next_step_id uuid, state text, provider text, served_by text, progress text
        )
        WHERE jobs.id = change.id AND jobs.step_id = change.step_id
        RETURNING jobs.step_id AS "stepId"`;
      const won = new Set(winners.map(({ stepId }) => stepId));
      await this.queues.steps.remove(
        transaction,
        advances.map(({ step }) => step.id),
      );
      await this.queues.steps.add(
        transaction,
        nextSteps.filter(({ id }) => won.has(id)),
      );
    });
    if (advances.some(({ waitMs }) => waitMs === 0)) this.queues.steps.hurry();
  }

  /** Ends a job, and erases its arguments. */
  async end(step: Task<Step>, ending: Pick<Ending, 'status' | 'error'> & Partial<Ending>): Promise<void> {
    const { status, error, provider, servedBy, usage } = ending;
    const data = {
      status,
      state: null,
      stepId: null,
      progress: null,
      endedAt: new Date(),
      error: error && JSON.stringify(error),
      ...(provider && { provider, servedBy }),
      ...(usage && { cost: usage.costNanoUsd, charged: usage.chargedNanoUsd, isByok: usage.isByok }),
    };
    const ended = await this.prisma.$transaction(async (transaction) => {
      const where = { id: step.data.jobId, stepId: step.id };
      const [row] = await transaction.job.updateManyAndReturn({ where, data });
      await this.queues.steps.remove(transaction, [step.id]);
      if (!row) return undefined;
      const job = toJob(row);
      return { job, isWatched: await this.deliveries.add(transaction, eventOfJob(job, status, row)) };
    });
    if (!ended) return;
    this.bus.publish(jobEnded, ended.job);
    this.endings({ status }, 1);
    if (ended.isWatched) this.queues.deliveries.hurry();
  }
}

function firstTry({ id, organizationId }: Pick<NewJob, 'id' | 'organizationId'>): Task<Step> & { waitMs: 0 } {
  return { id: randomUUID(), organizationId, data: { jobId: id, failures: 0 }, waitMs: 0 };
}
