import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus, FollowedCache, unavailable } from '@toolbooth/bus';
import { ChangeFeed, type Transaction } from '@toolbooth/database';
import { Sealer } from '@toolbooth/service';
import type { AuthorizationServer, OauthClient, Tokens } from '@toolbooth/tool-sources';
import type { Connection, Prisma as PrismaTypes, ToolSource } from '../generated/client.js';
import { Prisma, type PrismaTransaction } from '../prisma.js';
import { providerKeyChanges } from '../provider-keys/own-keys.js';

const MAX_CACHED = 50_000;
const MAX_CACHED_CHARS = 64_000_000;

/** The `userId` of the operator's client, which belongs to no person. */
export const NOBODY = '';

export interface Grant {
  server: AuthorizationServer;
  /** Set if Toolbooth registered it. The operator's own is read from the settings, so that its secret can change. */
  registered?: OauthClient & { redirectUri: string };
  /** Missing until the operator's client has fetched its first. */
  tokens?: Tokens;
}

/** A stored connection with its tokens opened. */
export interface Account {
  row: Connection;
  grant: Grant;
}

export type SourceRow = Pick<ToolSource, 'id' | 'authRevision' | 'addedBy'>;

/** What a sealed grant is bound to, so that it opens for no other person or source. */
export function ownerOfGrant({ sourceId, userId }: Pick<Connection, 'sourceId' | 'userId'>): string {
  return `connection/${sourceId}/${userId}`;
}

/** Accounts at sources, decrypted, and kept current on every replica. */
@Injectable()
export class Accounts {
  private readonly cache: FollowedCache<Account | null>;

  constructor(
    private readonly prisma: Prisma,
    private readonly sealer: Sealer,
    private readonly feed: ChangeFeed,
    bus: Bus,
  ) {
    this.cache = new FollowedCache<Account | null>(bus, providerKeyChanges, MAX_CACHED, {
      maxSize: MAX_CACHED_CHARS,
      sizeOf: (account) => account?.row.sealedGrant.length ?? 1,
    });
  }

  /** Its tokens may be behind another replica's renewal, which is not announced. */
  of(source: SourceRow, userId: string): Account | null | Promise<Account | null> {
    return this.cache.get(`${source.id} ${source.authRevision} ${userId}`, async () => {
      const account = await this.read({ sourceId: source.id, userId, authRevision: source.authRevision });
      return { value: account, topics: [topicOf(userId)] };
    });
  }

  async read(where: PrismaTypes.ConnectionWhereInput): Promise<Account | null> {
    const row = await this.prisma.connection
      .findFirst({ where, orderBy: { createdAt: 'asc' } })
      .catch((error: unknown) => Promise.reject(unavailable(error)));
    return row && this.open(row);
  }

  /** A source's list is read on the account of the operator who added it, or else on the first operator's. */
  async thatReadsList({ id, authRevision, addedBy }: SourceRow): Promise<Account | null> {
    const where = { sourceId: id, authRevision, isOperator: true };
    return (addedBy === null ? null : await this.read({ ...where, userId: addedBy })) ?? this.read(where);
  }

  open(row: Connection): Account {
    return { row, grant: JSON.parse(this.sealer.open(row.sealedGrant, ownerOfGrant(row))) as Grant };
  }

  seal(owner: Pick<Connection, 'sourceId' | 'userId'>, grant: Grant): string {
    return this.sealer.seal(JSON.stringify(grant), ownerOfGrant(owner));
  }

  /** Replaces whatever account the person had there. */
  async put(
    source: SourceRow,
    { id: userId, isOperator }: { id: string; isOperator: boolean },
    grant: Grant,
    alsoWrite: (transaction: Transaction) => Promise<void>,
  ): Promise<void> {
    const owner = { sourceId: source.id, userId };
    const data = { ...this.newRow(source, userId, grant), isOperator, renewingUntil: null };
    await this.change(userId, async (transaction) => {
      await transaction.connection.upsert({ where: { sourceId_userId: owner }, create: data, update: data });
      await alsoWrite(transaction);
    });
  }

  /** Of replicas that race to add it, one wins. */
  addClient(source: SourceRow, grant: Grant): Promise<void> {
    const { id, authRevision } = source;
    return this.change(NOBODY, async ({ toolSource, connection }) => {
      // A replica that has not yet heard of new settings must not take the place of their account.
      if ((await toolSource.count({ where: { id, authRevision } })) === 0) return;
      await connection.deleteMany({
        where: { sourceId: id, userId: NOBODY, authRevision: { not: authRevision } },
      });
      await connection.createMany({ data: this.newRow(source, NOBODY, grant), skipDuplicates: true });
    });
  }

  delete({ id, userId }: Connection, alsoWrite?: (transaction: Transaction) => Promise<void>): Promise<void> {
    return this.change(userId, async (transaction) => {
      const { count } = await transaction.connection.deleteMany({ where: { id } });
      if (count === 1) await alsoWrite?.(transaction);
    });
  }

  private change(userId: string, write: (transaction: PrismaTransaction) => Promise<void>): Promise<void> {
    return this.feed.commit(this.prisma, topicOf(userId), write);
  }

  private newRow(source: SourceRow, userId: string, grant: Grant): PrismaTypes.ConnectionCreateManyInput {
    const owner = { sourceId: source.id, userId };
    return {
      ...owner,
      id: randomUUID(),
      authRevision: source.authRevision,
      registeredClientId: grant.registered?.id ?? null,
      sealedGrant: this.seal(owner, grant),
      renewedAt: new Date(),
      createdAt: new Date(),
    };
  }
}

function topicOf(userId: string): string {
  return `accounts of ${userId}`;
}
