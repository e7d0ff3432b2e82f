import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  generationTime,
  hasCode,
  JOB_STEP_TIMEOUT_MS,
  stepJob,
  toFailure,
  wakeJob,
} from '@toolbooth/contracts';
import { LOG, type Logger } from '@toolbooth/service';
import type { Job } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import type { Task } from '../queues/queue.js';
import { Queues, type Step } from '../queues/queues.js';
import { type Advance, JobStore } from './job-store.js';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** By this age a job's hold has long expired, so a job that the router keeps refusing can only be given up. */
const GIVE_UP_AFTER_MS = 24 * 60 * 60 * 1000;
/** Nobody waits for the outcome of a routine poll, so those of one moment share a commit. */
const GATHER_MS = 50;

type Standing = Pick<Job, 'stepId' | 'state' | 'cancelRequested'>;

/** Asks the router for each job's next step, and stores what it says. */
@Injectable()
export class Stepper implements OnApplicationBootstrap {
  private gathering?: { advances: Advance[]; stored: Promise<void> };

  constructor(
    private readonly prisma: Prisma,
    private readonly queues: Queues,
    private readonly store: JobStore,
    private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.steps.work((steps) => {
      const standings = this.read(steps);
      return steps.map(async (step) => this.take(step, (await standings).get(step.id)));
    });
    this.bus.listen(wakeJob, ({ id }) => {
      // The step that is queued finds the same news, a little later.
      this.store.stepNow(id, { cancel: false }).catch(() => undefined);
    });
  }

  private async read(steps: Task<Step>[]): Promise<Map<string | null, Standing>> {
    const standings = await this.prisma.job.findMany({
      where: { id: { in: steps.map(({ data }) => data.jobId) } },
      select: { stepId: true, state: true, cancelRequested: true },
    });
    return new Map(standings.map((standing) => [standing.stepId, standing]));
  }

  private async take(step: Task<Step>, job: Standing | undefined): Promise<void> {
    if (!job?.state) return this.queues.steps.remove(this.prisma, [step.id]);
    const request = { state: job.state, cancel: job.cancelRequested };
    await this.bus.request(stepJob, request, Date.now() + JOB_STEP_TIMEOUT_MS).then(
      (answer) =>
        answer.ending
          ? this.store.end(step, answer.ending)
          : this.advance({ step, waitMs: answer.waitMs, news: answer }),
      (error: unknown) => this.retry(step, error),
    );
  }

  private retry(step: Task<Step>, error: unknown): Promise<void> {
    const { jobId, failures } = step.data;
    if (!hasCode(error, 'tools_unavailable', 'outcome_unknown')) {
      const failure = toFailure(error);
      if (failures === 0) this.log.warn({ jobId, code: failure.code }, 'The router refused a step');
      if (Date.now() - generationTime(jobId) > GIVE_UP_AFTER_MS)
        return this.store.end(step, { status: 'failed', error: failure });
    }
    return this.advance({ step, waitMs: Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) });
  }

  private advance(advance: Advance): Promise<void> {
    if (advance.waitMs === 0) return this.store.advance([advance]);
    this.gathering ??= this.gather();
    this.gathering.advances.push(advance);
    return this.gathering.stored;
  }

  private gather(): { advances: Advance[]; stored: Promise<void> } {
    const advances: Advance[] = [];
    const stored = sleep(GATHER_MS).then(() => {
      this.gathering = undefined;
      return this.store.advance(advances);
    });
    return { advances, stored };
  }
}
