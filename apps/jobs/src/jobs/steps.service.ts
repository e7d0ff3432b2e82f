import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  DAY_MS,
  type Ending,
  generationTime,
  hasCode,
  JOB_STEP_TIMEOUT_MS,
  jobEnded,
  stepJob,
  toFailure,
  withToolMessage,
} from '@toolbooth/contracts';
import { backoffMs, Batcher, LOG, type Logger, Metrics } from '@toolbooth/service';
import type { Job } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { QueuesService, type Step } from '../queues/queues.service.js';
import { DeliveriesService } from '../webhooks/deliveries.service.js';
import { eventOfJob } from '../webhooks/events.js';
import { approvalOutcomeOf } from './approval-state.js';
import { toJob } from './job-view.js';
import { applySteps, type StepChange } from './jobs.repository.js';

const RETRY = { delayMs: 250, maxDelayMs: 5000 };
/** By this age a job's hold has long expired, so a job that the router keeps refusing can only be given up. */
const GIVE_UP_AFTER_MS = DAY_MS;
/** Nobody waits for the outcome of a routine poll, so their commits are spaced out. */
const POLL_COMMIT_INTERVAL_MS = 50;
const MIB = 2 ** 20;

const forStep = {
  stepId: true,
  state: true,
  cancelRequested: true,
  approval: true,
  approvalReason: true,
  approvalExpiresAt: true,
} as const;

type RunningJob = Pick<Job, keyof typeof forStep>;

/** A step after which its job goes on. Without an `answer`, the step is repeated. */
interface StepOutcome extends Pick<StepChange, 'answer'> {
  step: Task<Step>;
  waitMs: number;
}

/**
 * Asks the router for each job's next step, and stores what it says. An outcome is stored only while the job
 * still names its step, so of steps that race, one wins.
 */
@Injectable()
export class StepsService implements OnApplicationBootstrap {
  private readonly countEnded;
  private readonly polls = new Batcher<StepOutcome>({
    write: async (outcomes) => {
      await this.queueNext(outcomes);
      await sleep(POLL_COMMIT_INTERVAL_MS);
    },
    maxItems: 500,
    maxWaiting: 2000,
    bytes: { of: ({ answer }) => answer?.state.length ?? 0, maxPerBatch: 8 * MIB, maxWaiting: 128 * MIB },
  });

  constructor(
    private readonly prisma: Prisma,
    private readonly queues: QueuesService,
    private readonly deliveries: DeliveriesService,
    private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    metrics: Metrics,
  ) {
    this.countEnded = metrics.counter('toolbooth_jobs_ended_total', 'Jobs that ended.', ['status']);
  }

  onApplicationBootstrap(): void {
    this.queues.steps.work((steps) => {
      const jobs = this.readJobs(steps);
      return steps.map(async (step) => this.run(step, (await jobs).get(step.id)));
    });
  }

  private async readJobs(steps: Task<Step>[]): Promise<Map<string | null, RunningJob>> {
    const jobs = await this.prisma.job.findMany({
      where: { id: { in: steps.map(({ data }) => data.jobId) } },
      select: forStep,
    });
    return new Map(jobs.map((job) => [job.stepId, job]));
  }

  private async run(step: Task<Step>, job: RunningJob | undefined): Promise<void> {
    if (!job?.state) return this.queues.steps.remove(this.prisma, [step.id]);
    const request = { state: job.state, cancel: job.cancelRequested, approval: approvalOutcomeOf(job) };
    await this.bus.request(stepJob, request, Date.now() + JOB_STEP_TIMEOUT_MS).then(
      (answer) =>
        answer.ending
          ? this.end(step, answer.ending, answer.toolMessage)
          : this.store({ step, waitMs: answer.waitMs, answer }),
      (error: unknown) => this.retry(step, error),
    );
  }

  private retry(step: Task<Step>, error: unknown): Promise<void> {
    const { jobId, failures } = step.data;
    if (!hasCode(error, 'tools_unavailable', 'outcome_unknown')) {
      const failure = toFailure(error);
      if (failures === 0) this.log.warn({ jobId, code: failure.code }, 'The router refused a step');
      if (Date.now() - generationTime(jobId) > GIVE_UP_AFTER_MS)
        return this.end(step, { status: 'failed', error: failure });
    }
    return this.store({ step, waitMs: backoffMs(failures + 1, RETRY) });
  }

  private async store(outcome: StepOutcome): Promise<void> {
    if (outcome.waitMs > 0) return this.polls.add(outcome);
    await this.queueNext([outcome]);
    this.queues.steps.notify();
  }

  private async queueNext(outcomes: StepOutcome[]): Promise<void> {
    const changes = outcomes.map(({ step, waitMs, answer }) => {
      const { jobId, failures } = step.data;
      const next = {
        ...step,
        id: randomUUID(),
        data: { jobId, failures: answer ? 0 : failures + 1 },
        waitMs,
      };
      return { jobId, stepId: step.id, nextStepId: next.id, answer, next };
    });
    await this.prisma.$transaction(async (transaction) => {
      const applied = await applySteps(transaction, changes);
      const doneIds = changes.map(({ stepId }) => stepId);
      const nextSteps = changes.map(({ next }) => next).filter(({ id }) => applied.has(id));
      await this.queues.steps.remove(transaction, doneIds);
      await this.queues.steps.add(transaction, nextSteps);
    });
  }

  /** Ends a job, and erases its arguments. */
  private async end(
    step: Task<Step>,
    ending: Pick<Ending, 'status' | 'error'> & Partial<Ending>,
    toolMessage?: string,
  ): Promise<void> {
    const { status, error, provider, servedBy, usage } = ending;
    const data = {
      status,
      state: null,
      stepId: null,
      progress: null,
      endedAt: new Date(),
      approvalReason: null,
      error: error && JSON.stringify(withToolMessage(error, toolMessage)),
      ...(provider && { provider, servedBy }),
      ...(usage && { cost: usage.costNanoUsd, charged: usage.chargedNanoUsd, isByok: usage.isByok }),
    };
    const ended = await this.prisma.$transaction(async (transaction) => {
      const where = { id: step.data.jobId, stepId: step.id };
      const [row] = await transaction.job.updateManyAndReturn({ where, data });
      await this.queues.steps.remove(transaction, [step.id]);
      if (!row) return undefined;
      const job = toJob(row);
      return {
        job,
        hasDeliveries: await this.deliveries.add(transaction, eventOfJob({ ...job, error }, status, row)),
      };
    });
    if (!ended) return;
    this.bus.publish(jobEnded, ended.job);
    this.countEnded({ status }, 1);
    if (ended.hasDeliveries) this.queues.deliveries.notify();
  }
}
