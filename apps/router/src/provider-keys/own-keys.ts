import { Injectable } from '@nestjs/common';
import { Bus, FollowedCache, unavailable } from '@toolbooth/bus';
import { type Changes, defineEvent, type ProviderKeyState } from '@toolbooth/contracts';
import { ChangeFeed } from '@toolbooth/database';
import { Sealer } from '@toolbooth/service';
import type { ProviderKey } from '../generated/client.js';
import { Prisma, type PrismaTransaction } from '../prisma.js';
import type { OwnKey } from '../routing/route.js';

const MAX_ORGANIZATIONS_CACHED = 100_000;

export const providerKeyChanges = defineEvent<Changes>('router.provider-keys.changes');

export type KeyOwner = Pick<ProviderKey, 'organizationId' | 'provider'>;

/** What a sealed key is bound to, so that it opens for no other organization or provider. */
export function ownerOf({ organizationId, provider }: KeyOwner): string {
  return `${organizationId}/${provider}`;
}

export function stateOf({ state, stateSince, createdAt }: ProviderKey): Pick<OwnKey, 'state' | 'stateSince'> {
  return { state: state as ProviderKeyState, stateSince: (stateSince ?? createdAt).getTime() };
}

/** Organizations' provider keys, decrypted, and kept current on every replica. */
@Injectable()
export class OwnKeys {
  private readonly cache: FollowedCache<OwnKey[]>;

  constructor(
    private readonly prisma: Prisma,
    private readonly sealer: Sealer,
    private readonly feed: ChangeFeed,
    bus: Bus,
  ) {
    this.cache = new FollowedCache(bus, providerKeyChanges, MAX_ORGANIZATIONS_CACHED);
  }

  /** Oldest first. */
  of(organizationId: string): OwnKey[] | Promise<OwnKey[]> {
    return this.cache.get(organizationId, async () => {
      const rows = await this.rowsOf(organizationId).catch((error: unknown) =>
        Promise.reject(unavailable(error)),
      );
      return { value: rows.map((row) => this.open(row)), topics: [organizationId] };
    });
  }

  rowsOf(organizationId: string): Promise<ProviderKey[]> {
    return this.prisma.providerKey.findMany({
      where: { organizationId },
      orderBy: [{ createdAt: 'asc' }, { id: 'asc' }],
    });
  }

  open(row: ProviderKey): OwnKey {
    const { id, organizationId, provider, exclusive, revision } = row;
    return {
      id,
      organizationId,
      provider,
      exclusive,
      revision,
      ...stateOf(row),
      dropped: row.state === 'dropped',
      key: this.sealer.open(row.sealedKey, ownerOf(row)),
    };
  }

  /** Every write to an organization's keys goes through here, so that no cache outlives it. */
  change<Result>(
    organizationId: string,
    write: (transaction: PrismaTransaction) => Promise<Result>,
  ): Promise<Result> {
    return this.feed.commit(this.prisma, organizationId, write);
  }

  /** For a replica that has just learnt of a source's new address, and may not have heard yet of its dropped keys. */
  clearCache(): void {
    this.cache.clear();
  }
}
