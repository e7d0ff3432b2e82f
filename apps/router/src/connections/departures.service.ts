import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { callerChanges, EVERY_TOPIC, readPeopleAccess } from '@toolbooth/contracts';
import { Erasers } from '@toolbooth/database';
import { Scheduler } from '@toolbooth/service';
import { Prisma } from '../prisma.js';
import { Accounts, NOBODY } from '../source-access/accounts.js';
import { LoadedSources } from '../sources/loaded-sources.js';
import { ConnectionsService } from './connections.service.js';
import { mayConnect } from './may-connect.js';

const TICK_MS = 200;
const CHECK_ALL_EVERY_MS = 60_000;
const CHECK_TIMEOUT_MS = 10 * 60_000;
const BATCH_SIZE = 1000;

/**
 * Drops the connections of people who have left, or were disabled or erased. It asks `auth` how things stand, so a
 * crash loses nothing. A change event only makes that person's check come sooner.
 */
@Injectable()
export class DeparturesService implements OnModuleInit, OnApplicationBootstrap {
  private readonly changed = new Set<string>();
  private checkAllAt = 0;

  constructor(
    private readonly prisma: Prisma,
    private readonly accounts: Accounts,
    private readonly connections: ConnectionsService,
    private readonly loaded: LoadedSources,
    private readonly erasers: Erasers,
    private readonly scheduler: Scheduler,
    private readonly bus: Bus,
  ) {}

  onModuleInit(): void {
    this.erasers.on('person', async ({ userId }) => {
      await this.check([userId]);
      await this.prisma.pendingAuthorization.deleteMany({ where: { userId } });
    });
  }

  onApplicationBootstrap(): void {
    this.bus.listen(callerChanges, ({ topics }) => {
      if (topics.includes(EVERY_TOPIC) || this.changed.size + topics.length > BATCH_SIZE) this.checkAllAt = 0;
      else for (const topic of topics) this.changed.add(topic);
    });
    this.scheduler.every('drop the connections of people who left', TICK_MS, () => this.checkIfDue(), {
      timeoutMs: CHECK_TIMEOUT_MS,
    });
  }

  private async checkIfDue(): Promise<void> {
    const changed = [...this.changed];
    this.changed.clear();
    if (Date.now() < this.checkAllAt) return changed.length > 0 ? this.check(changed) : undefined;

    this.checkAllAt = Date.now() + CHECK_ALL_EVERY_MS;
    await this.prisma.pendingAuthorization.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    const people = await this.prisma.connection.groupBy({
      by: ['userId'],
      where: { userId: { not: NOBODY } },
    });
    for (let start = 0; start < people.length; start += BATCH_SIZE)
      await this.check(people.slice(start, start + BATCH_SIZE).map(({ userId }) => userId));
  }

  private async check(userIds: string[]): Promise<void> {
    const rows = await this.prisma.connection.findMany({ where: { userId: { in: userIds } } });
    if (rows.length === 0) return;
    const people = await this.bus.request(readPeopleAccess, [...new Set(rows.map(({ userId }) => userId))]);
    const accessOf = new Map(people.map((person) => [person.id, person]));
    const sources = await this.loaded.read();
    for (const row of rows) {
      const person = accessOf.get(row.userId);
      const source = sources.find((each) => each.row.id === row.sourceId);
      if (!source) continue;
      if (!person || !mayConnect(person, source))
        await this.connections.disconnect(source, this.accounts.open(row));
      else if (person.isOperator !== row.isOperator)
        await this.prisma.connection.updateMany({
          where: { id: row.id },
          data: { isOperator: person.isOperator },
        });
    }
  }
}
