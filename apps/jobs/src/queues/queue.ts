import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Scheduler } from '@toolbooth/service';
import { fromPrisma, type PgBoss } from 'pg-boss';
import type { Transaction } from '../prisma.js';
import { RoundRobin } from './round-robin.js';

/** pg-boss priorities. */
const IMMEDIATE = 1;
const DELAYED = 0;
const DRAIN_TIMEOUT_MS = 5000;

export interface Task<Data> {
  id: string;
  organizationId: string;
  data: Data;
}

interface QueueOptions {
  name: string;
  /** A task that is not done by then is handed out again, since its replica may have died. */
  leaseSeconds: number;
  pollIntervalMs: number;
  /** Paces the tasks that had to wait. Tasks that were due at once are not paced. */
  maxTasksPerPoll: number;
  batchSize: number;
  maxInFlight: number;
  maxInFlightPerOrganization: number;
}

/** Gives one promise for each task, which ends when the task is done with. */
export type Worker<Data> = (tasks: Task<Data>[]) => Promise<unknown>[];

/**
 * A pg-boss queue with a worker of our own. pg-boss's workers fetch nothing until the slowest task of their batch
 * is done, and serve organizations in order of arrival. docs/architecture.md has the figures.
 */
export class Queue<Data extends object> {
  private readonly inFlight = new Map<Promise<unknown>, string>();
  private readonly turns = { [IMMEDIATE]: new RoundRobin(), [DELAYED]: new RoundRobin() };
  private worker?: Worker<Data>;
  private fetching?: Promise<void>;
  private isNotified = false;
  private wasFull = false;

  constructor(
    private readonly boss: PgBoss,
    private readonly scheduler: Scheduler,
    private readonly log: Logger,
    private readonly options: QueueOptions,
  ) {}

  async create(): Promise<void> {
    const { name, leaseSeconds } = this.options;
    await this.boss.createQueue(name, {
      expireInSeconds: leaseSeconds,
      retryLimit: 1_000_000,
      retryDelay: 0,
    });
  }

  /** Call `notify` once the transaction has committed, if a task is due at once. */
  async add(transaction: Transaction, tasks: (Task<Data> & { waitMs: number })[]): Promise<void> {
    if (tasks.length === 0) return;
    const inserts = tasks.map(({ id, organizationId, data, waitMs }) => ({
      id,
      data,
      group: { id: organizationId },
      priority: waitMs === 0 ? IMMEDIATE : DELAYED,
      startAfter: `${Math.round(waitMs)} milliseconds`,
    }));
    await this.boss.insert(this.options.name, inserts, { db: fromPrisma(transaction) });
  }

  async remove(transaction: Transaction, ids: string[]): Promise<void> {
    await this.boss.deleteJob(this.options.name, ids, { db: fromPrisma(transaction) });
  }

  work(worker: Worker<Data>): void {
    const { name, pollIntervalMs, maxTasksPerPoll } = this.options;
    this.worker = worker;
    this.scheduler.every(`fetch due ${name}`, pollIntervalMs, () => this.startDue(DELAYED, maxTasksPerPoll));
  }

  /** Starts the tasks that are due at once, without waiting for the next poll. */
  notify(): void {
    this.isNotified = true;
    this.fetching ??= this.startImmediate();
  }

  /** A task that does not end soon is handed out again when its lease expires. */
  async stop(): Promise<void> {
    this.worker = undefined;
    await this.fetching;
    await Promise.race([
      Promise.all(this.inFlight.keys()),
      sleep(DRAIN_TIMEOUT_MS, undefined, { ref: false }),
    ]);
  }

  private async startImmediate(): Promise<void> {
    while (this.isNotified) {
      this.isNotified = false;
      await this.startDue(IMMEDIATE, this.options.maxInFlight).catch(this.warn);
    }
    this.fetching = undefined;
  }

  private async startDue(minPriority: keyof typeof this.turns, maxTasks: number): Promise<void> {
    const { maxInFlight, batchSize } = this.options;
    for (let started = 0; this.worker && started < maxTasks;) {
      const { worker } = this;
      const count = Math.min(batchSize, maxTasks - started, maxInFlight - this.inFlight.size);
      const busy = this.busyOrganizations();
      this.wasFull = count <= 0 || busy.length > 0;
      if (count <= 0) return;
      const tasks = await this.turns[minPriority].next(count, busy, (size, skipped) =>
        this.fetch(size, skipped, minPriority),
      );
      if (tasks.length === 0) return;
      worker(tasks).forEach((done, index) => this.track(done, tasks[index]?.organizationId ?? ''));
      started += tasks.length;
    }
  }

  private async fetch(batchSize: number, ignoreGroups: string[], minPriority: number): Promise<Task<Data>[]> {
    const fetched = await this.boss.fetch<Data>(this.options.name, { batchSize, ignoreGroups, minPriority });
    return fetched.map(({ id, groupId, data }) => ({ id, organizationId: groupId ?? '', data }));
  }

  private track(done: Promise<unknown>, organizationId: string): void {
    const tracked = done.catch(this.warn).then(() => {
      this.inFlight.delete(tracked);
      if (this.wasFull) this.notify();
    });
    this.inFlight.set(tracked, organizationId);
  }

  private busyOrganizations(): string[] {
    return [...Map.groupBy(this.inFlight.values(), (organizationId) => organizationId)]
      .filter(([, tasks]) => tasks.length >= this.options.maxInFlightPerOrganization)
      .map(([organizationId]) => organizationId);
  }

  private readonly warn = (error: unknown): void =>
    this.log.warn({ err: error, queue: this.options.name }, 'A task will be tried again');
}
