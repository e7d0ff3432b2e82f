import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { JOB_RESULT_LIFETIME_MS } from '@toolbooth/contracts';
import { Chores } from '@toolbooth/service';
import { Prisma } from './prisma.js';

const SWEEP_MS = 60_000;

/** Jobs that ended before this, and deliveries as old, are no longer kept. */
export function oldestKept(): Date {
  return new Date(Date.now() - JOB_RESULT_LIFETIME_MS);
}

@Injectable()
export class Retention implements OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('delete old jobs and deliveries', SWEEP_MS, () => this.sweep());
  }

  async sweep(): Promise<void> {
    await this.prisma.job.deleteMany({ where: { endedAt: { lt: oldestKept() } } });
    await this.prisma.delivery.deleteMany({ where: { createdAt: { lt: oldestKept() } } });
  }
}
