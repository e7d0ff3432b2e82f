import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DAY_MS } from '@toolbooth/contracts';
import { Scheduler } from '@toolbooth/service';
import type { Session, SessionStore } from '@toolbooth/tool-sources';
import { Prisma } from '../prisma.js';

const SWEEP_INTERVAL_MS = 60 * 60_000;
/** A replica ends its own idle sessions much sooner. These were left by one that stopped. */
const ABANDONED_AFTER_MS = DAY_MS;

/** Callers' sessions with MCP servers, which every replica shares. */
@Injectable()
export class StoredSessions implements SessionStore, OnApplicationBootstrap {
  constructor(
    private readonly prisma: Prisma,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('delete abandoned sessions of sources', SWEEP_INTERVAL_MS, () =>
      this.prisma.sourceSession.deleteMany({
        where: { usedAt: { lt: new Date(Date.now() - ABANDONED_AFTER_MS) } },
      }),
    );
  }

  async get(key: string): Promise<Session | undefined> {
    const [row] = await this.prisma.sourceSession.updateManyAndReturn({
      where: { key },
      data: { usedAt: new Date() },
    });
    return row && { id: row.sessionId, protocolVersion: row.protocolVersion };
  }

  async add(key: string, session: Session): Promise<Session> {
    const data = { key, sessionId: session.id, protocolVersion: session.protocolVersion, usedAt: new Date() };
    const { count } = await this.prisma.sourceSession.createMany({ data, skipDuplicates: true });
    return count === 1 ? session : ((await this.get(key)) ?? session);
  }

  async delete(key: string, { id }: Session, unusedSince?: Date): Promise<boolean> {
    const where = { key, sessionId: id, usedAt: { lte: unusedSince } };
    await this.prisma.sourceSession.deleteMany({ where });
    return (await this.prisma.sourceSession.count({ where: { key, sessionId: id } })) === 0;
  }
}
