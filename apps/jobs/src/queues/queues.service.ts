import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '@toolbooth/database';
import { LOG, type Logger, Scheduler, SETTINGS } from '@toolbooth/service';
import type { PgBoss } from 'pg-boss';
import type { JobsSettings } from '../settings.js';
import { createPgBoss } from './pg-boss.js';
import { Queue } from './queue.js';

const STEP_POLLS_PER_SECOND = 4;
const LEASE_CHECK_SECONDS = 2;

export interface Step {
  jobId: string;
  /** How many steps in a row got no answer. */
  failures: number;
}

export interface DeliveryAttempt {
  deliveryId: string;
  /** How many attempts came before. */
  attempts: number;
}

@Injectable()
export class QueuesService implements OnModuleInit, OnModuleDestroy {
  readonly steps: Queue<Step>;
  readonly deliveries: Queue<DeliveryAttempt>;
  private readonly boss: PgBoss;

  constructor(
    database: Database,
    scheduler: Scheduler,
    @Inject(SETTINGS) settings: JobsSettings,
    @Inject(LOG) log: Logger,
  ) {
    this.boss = createPgBoss(database, {
      superviseIntervalSeconds: LEASE_CHECK_SECONDS,
      monitorIntervalSeconds: LEASE_CHECK_SECONDS,
    });
    this.boss.on('error', (error) => log.warn({ err: error }, 'The queue could not be maintained'));

    this.steps = new Queue(this.boss, scheduler, log, {
      name: 'steps',
      // Shorter than a step may take. Steps are safe to race, and a dead router is then not waited for either.
      leaseSeconds: 10,
      pollIntervalMs: 1000 / STEP_POLLS_PER_SECOND,
      maxTasksPerPoll: Math.ceil(settings.TOOLBOOTH_JOB_POLLS_PER_SECOND / STEP_POLLS_PER_SECOND),
      batchSize: 50,
      maxInFlight: 1000,
      maxInFlightPerOrganization: 200,
    });
    this.deliveries = new Queue(this.boss, scheduler, log, {
      name: 'deliveries',
      leaseSeconds: 30,
      pollIntervalMs: 1000,
      maxTasksPerPoll: 100,
      batchSize: 10,
      maxInFlight: 200,
      maxInFlightPerOrganization: 10,
    });
  }

  async onModuleInit(): Promise<void> {
    await this.boss.start();
    await this.steps.create();
    await this.deliveries.create();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.steps.stop(), this.deliveries.stop()]);
    await this.boss.stop({ graceful: false });
  }
}
