import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Logger } from '@toolbooth/service';
import { MINUTE_MS } from '../time.js';
import { Prisma } from './prisma.js';

const SWEEP_EVERY_MS = 10 * MINUTE_MS;

/** Deletes what has expired. Nothing depends on it for refusing: every read checks the time itself. */
@Injectable()
export class Sweeper {
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly prisma: Prisma,
    @Inject(LOG) log: Logger,
  ) {
    this.timer = setInterval(() => {
      this.sweep().catch((error: unknown) => log.warn({ err: error }, 'Could not delete expired sign-ins'));
    }, SWEEP_EVERY_MS).unref();
  }

  async sweep(): Promise<void> {
    const where = { expiresAt: { lt: new Date() } };
    await this.prisma.session.deleteMany({ where });
    await this.prisma.passwordLink.deleteMany({ where });
    await this.prisma.invitation.deleteMany({ where });
    await this.prisma.connectedApp.deleteMany({ where });
    await this.prisma.oauthRecord.deleteMany({ where });
    await this.prisma.throttle.deleteMany({ where: { expire: { lt: Date.now() } } });
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }
}
