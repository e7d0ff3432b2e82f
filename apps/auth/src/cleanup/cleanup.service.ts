import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { MINUTE_MS } from '@toolbooth/contracts';
import { deleteInChunks, Scheduler } from '@toolbooth/service';
import { deleteOldestWithoutApp } from '../oauth/oauth.repository.js';
import { Prisma } from '../storage/prisma.js';

const INTERVAL_MS = 5 * MINUTE_MS;

/** Frees space only. Every read checks the expiry itself. */
@Injectable()
export class CleanupService implements OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('delete expired sign-ins', INTERVAL_MS, () => this.deleteExpired());
  }

  async deleteExpired(): Promise<void> {
    const { session, passwordLink, invitation, connectedApp, oauthRecord, childKey, throttle } = this.prisma;
    const where = { expiresAt: { lt: new Date() } };
    await deleteInChunks((limit) => session.deleteMany({ where, limit }));
    await deleteInChunks((limit) => passwordLink.deleteMany({ where, limit }));
    await deleteInChunks((limit) => invitation.deleteMany({ where, limit }));
    await deleteInChunks((limit) => oauthRecord.deleteMany({ where, limit }));
    await deleteInChunks((limit) => connectedApp.deleteMany({ where, limit }));
    await deleteInChunks((limit) => childKey.deleteMany({ where, limit }));
    await deleteInChunks((limit) => throttle.deleteMany({ where: { expire: { lt: Date.now() } }, limit }));
    await deleteOldestWithoutApp(this.prisma);
  }
}
