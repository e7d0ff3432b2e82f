import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@toolbooth/service';
import { fromPrisma, type PgBoss } from 'pg-boss';
import type { Transaction } from '../prisma.js';
import { Rota } from './rota.js';

const PROMPT = 1;
const ROUTINE = 0;
const DRAIN_MS = 5000;

export interface Task<Data> {
  id: string;
  organizationId: string;
  data: Data;
}

export interface QueueTerms {
  name: string;
  /** A task that is not done by then is handed out again, since its replica may have died. */
  leaseSeconds: number;
  tickMs: number;
  /** Paces the tasks that had to wait. Tasks that were due at once are not paced. */
  tasksPerTick: number;
  tasksPerTurn: number;
  maxInFlight: number;
  maxInFlightPerOrganization: number;
}

/** Gives one promise for each task, which ends when the task is done with. */
export type Worker<Data> = (tasks: Task<Data>[]) => Promise<unknown>[];

/**
 * A pg-boss queue, fetched from by hand. Its own workers poll twice a second at best, and take no new task until
 * the slowest of a batch is done.
 */
export class Queue<Data extends object> {
  private readonly inFlight = new Map<Promise<unknown>, string>();
  private readonly rotas: Record<'prompt' | 'tick', Rota>;
  private readonly wanted = new Set<'prompt' | 'tick'>();
  private worker?: Worker<Data>;
  private ticker?: NodeJS.Timeout;
  private pumping?: Promise<void>;
  private wasCrowded = false;

  constructor(
    private readonly boss: PgBoss,
    private readonly terms: QueueTerms,
    private readonly log: Logger,
  ) {
    this.rotas = { prompt: new Rota(terms.tasksPerTurn), tick: new Rota(terms.tasksPerTurn) };
  }

  async create(): Promise<void> {
    const { name, leaseSeconds } = this.terms;
    await this.boss.createQueue(name, {
      expireInSeconds: leaseSeconds,
      retryLimit: 1_000_000,
      retryDelay: 0,
    });
  }

  /** Call `hurry` once the transaction has committed, if a task is due at once. */
  async add(transaction: Transaction, tasks: (Task<Data> & { waitMs: number })[]): Promise<void> {
    if (tasks.length === 0) return;
    const inserts = tasks.map(({ id, organizationId, data, waitMs }) => ({
      id,
      data,
      group: { id: organizationId },
      priority: waitMs === 0 ? PROMPT : ROUTINE,
      startAfter: `${Math.round(waitMs)} milliseconds`,
    }));
    await this.boss.insert(this.terms.name, inserts, { db: fromPrisma(transaction) });
  }

  async remove(transaction: Transaction, ids: string[]): Promise<void> {
    await this.boss.deleteJob(this.terms.name, ids, { db: fromPrisma(transaction) });
  }

  work(worker: Worker<Data>): void {
    this.worker = worker;
    this.ticker = setInterval(() => this.want('tick'), this.terms.tickMs);
  }

  hurry(): void {
    this.want('prompt');
  }

  /** Whatever is not done shortly is left to its lease. */
  async stop(): Promise<void> {
    this.worker = undefined;
    clearInterval(this.ticker);
    await this.pumping;
    await Promise.race([Promise.all(this.inFlight.keys()), sleep(DRAIN_MS, undefined, { ref: false })]);
  }

  private want(reason: 'prompt' | 'tick'): void {
    this.wanted.add(reason);
    this.pumping ??= this.pump();
  }

  /** A reason that is added again meanwhile is visited again. */
  private async pump(): Promise<void> {
    for (const reason of this.wanted) {
      this.wanted.delete(reason);
      await this.takeDue(reason).catch(this.warn);
    }
    this.pumping = undefined;
  }

  private async takeDue(reason: 'prompt' | 'tick'): Promise<void> {
    const { maxInFlight, tasksPerTick } = this.terms;
    let allowed = reason === 'tick' ? tasksPerTick : maxInFlight;
    while (this.worker && allowed > 0) {
      const { worker } = this;
      const room = Math.min(allowed, maxInFlight - this.inFlight.size);
      const busy = this.busyOrganizations();
      this.wasCrowded = room === 0 || busy.length > 0;
      if (room === 0) return;
      const tasks = await this.rotas[reason].next(room, busy, (count, passedOver) =>
        this.fetch(count, passedOver, reason === 'tick' ? ROUTINE : PROMPT),
      );
      if (tasks.length === 0) return;
      worker(tasks).forEach((done, index) => this.track(done, tasks[index]?.organizationId ?? ''));
      allowed -= tasks.length;
    }
  }

  private async fetch(batchSize: number, ignoreGroups: string[], minPriority: number): Promise<Task<Data>[]> {
    const fetched = await this.boss.fetch<Data>(this.terms.name, { batchSize, ignoreGroups, minPriority });
    return fetched.map(({ id, groupId, data }) => ({ id, organizationId: groupId ?? '', data }));
  }

  private track(done: Promise<unknown>, organizationId: string): void {
    const tracked = done.catch(this.warn).then(() => {
      this.inFlight.delete(tracked);
      if (this.wasCrowded) this.hurry();
    });
    this.inFlight.set(tracked, organizationId);
  }

  private busyOrganizations(): string[] {
    return [...Map.groupBy(this.inFlight.values(), (organizationId) => organizationId)]
      .filter(([, tasks]) => tasks.length >= this.terms.maxInFlightPerOrganization)
      .map(([organizationId]) => organizationId);
  }

  private readonly warn = (error: unknown): void =>
    this.log.warn({ err: error, queue: this.terms.name }, 'A task will be tried again');
}
