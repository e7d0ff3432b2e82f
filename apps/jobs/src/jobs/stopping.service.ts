import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { callerChanges, findStopTimes, generationIdFloor, type Spender } from '@toolbooth/contracts';
import { Scheduler } from '@toolbooth/service';
import type { Prisma as Generated } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { lockUnlocked } from './jobs.repository.js';
import { JobsService } from './jobs.service.js';

const TICK_MS = 100;
const CHECK_INTERVAL_MS = 5000;
const SPENDERS_PER_REQUEST = 1000;
const JOBS_PER_ROUND = 200;

const stoppable = { status: 'running', cancelRequested: false } as const;

/**
 * Cancels the jobs of spenders that have been stopped. It asks `auth` how things stand and when they were last
 * stopped, so neither a crash nor a quick undoing loses anything, and a job that began just after its key was revoked
 * is found too. A change event only makes the next check come sooner.
 */
@Injectable()
export class StoppingService implements OnApplicationBootstrap {
  private dueAt = 0;

  constructor(
    private readonly prisma: Prisma,
    private readonly jobs: JobsService,
    private readonly scheduler: Scheduler,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.listen(callerChanges, ({ topics }) => {
      if (topics.length > 0) this.dueAt = 0;
    });
    this.scheduler.every('cancel the jobs of stopped callers', TICK_MS, () => this.checkIfDue());
  }

  private async checkIfDue(): Promise<void> {
    if (Date.now() < this.dueAt) return;
    this.dueAt = Date.now() + CHECK_INTERVAL_MS;
    const stopped = await this.findStopped();
    const ids: string[] = [];
    while (stopped.length > 0 && ids.length < JOBS_PER_ROUND) {
      const where = { ...stoppable, ...stopped.pop() };
      const jobs = await this.prisma.job.findMany({
        where,
        select: { id: true },
        take: JOBS_PER_ROUND - ids.length,
      });
      ids.push(...jobs.map(({ id }) => id));
    }
    if (ids.length === 0) return;
    await this.jobs.change(async (transaction) =>
      this.jobs.stepNow(transaction, await lockUnlocked(transaction, ids), { cancel: true }),
    );
    // The rest, and any that were locked, follow at the next tick, so that no run grows long.
    this.dueAt = 0;
  }

  private async findStopped(): Promise<Generated.JobWhereInput[]> {
    const running = await this.prisma.job.groupBy({
      by: ['projectId', 'spenderKind', 'spenderId'],
      where: stoppable,
      _min: { id: true },
    });
    const stopped = [];
    for (let start = 0; start < running.length; start += SPENDERS_PER_REQUEST) {
      const some = running.slice(start, start + SPENDERS_PER_REQUEST);
      const references = some.map(({ projectId, spenderKind, spenderId }) => ({
        projectId,
        ...(spenderId !== null && { kind: spenderKind as Spender['kind'], id: spenderId }),
      }));
      const times = await this.bus.request(findStopTimes, references);
      for (const [index, { _min: oldest, ...spender }] of some.entries()) {
        const time = times[index] ?? 0;
        if (time === Infinity) stopped.push(spender);
        else if ((oldest.id ?? '') < generationIdFloor(time))
          stopped.push({ ...spender, id: { lt: generationIdFloor(time) } });
      }
    }
    return stopped;
  }
}
