import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { HOUR_MS, ToolboothError } from '@toolbooth/contracts';
import { Scheduler, SETTINGS } from '@toolbooth/service';
import { LRUCache } from 'lru-cache';
import type { RouterSettings } from '../settings.js';
import type { Collection, Quota } from './collections.js';
import { ResultsRepository, type UsageRow } from './results.repository.js';

const SYNC_INTERVAL_MS = 1000;
const MAX_TOTALS = 100_000;
/** A row's key, header and index entries, so that many small results are bounded too. */
const ROW_OVERHEAD_BYTES = 256;

const shareOfLimit: Record<Quota, number> = { results: 1, cache: 0.1, pages: 0.1 };

/**
 * Bounds the bytes that one organization can have stored. Replicas count in memory and add up their counts once
 * a second, so no call waits for this, and a quota can be passed by that second's writes.
 */
@Injectable()
export class StorageQuotas implements OnApplicationBootstrap {
  private readonly totals = new LRUCache<string, number>({ max: MAX_TOTALS });
  private unsynced = new Map<string, UsageRow>();

  constructor(
    @Inject(SETTINGS) private readonly settings: RouterSettings,
    private readonly repository: ResultsRepository,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('add up stored bytes', SYNC_INTERVAL_MS, () => this.sync());
  }

  hasRoom(organizationId: string, collection: Collection): boolean {
    const { quota } = collection;
    const maxBytes = this.settings.TOOLBOOTH_MAX_STORED_MB * 1e6 * shareOfLimit[quota];
    if ((this.totals.get(`${organizationId}:${quota}`) ?? 0) < maxBytes) return true;
    // Adding nothing has the next sync read the total again, which falls as results expire.
    this.add(organizationId, collection, 0);
    return false;
  }

  requireRoom(organizationId: string, collection: Collection): void {
    if (this.hasRoom(organizationId, collection)) return;
    throw new ToolboothError(
      'rate_limit_exceeded',
      'Your organization has reached its limit on stored results. Call without an Idempotency-Key, wait for older results to expire, or ask the operator to raise TOOLBOOTH_MAX_STORED_MB.',
      { retryAfterMs: HOUR_MS - (Date.now() % HOUR_MS) },
    );
  }

  count(organizationId: string, collection: Collection, bodyBytes: number): void {
    this.add(organizationId, collection, bodyBytes + ROW_OVERHEAD_BYTES);
  }

  private add(organizationId: string, { quota, lifetimeMs }: Collection, bytes: number): void {
    this.addToTotal(organizationId, quota, bytes);
    const hour = Math.ceil((Date.now() + lifetimeMs) / HOUR_MS);
    const key = `${organizationId}:${quota}:${hour}`;
    const row = this.unsynced.get(key);
    if (row) row.bytes += bytes;
    else this.unsynced.set(key, { organizationId, quota, expiresAt: new Date(hour * HOUR_MS), bytes });
  }

  private addToTotal(organizationId: string, quota: Quota, bytes: number): void {
    const owner = `${organizationId}:${quota}`;
    this.totals.set(owner, (this.totals.get(owner) ?? 0) + bytes);
  }

  private async sync(): Promise<void> {
    const rows = [...this.unsynced.values()];
    if (rows.length === 0) return;
    this.unsynced = new Map();
    await this.repository.addUsage(rows);
    const totals = await this.repository.sumUsage(rows.map(({ organizationId }) => organizationId));
    for (const { organizationId, quota, bytes } of totals)
      this.totals.set(`${organizationId}:${quota}`, bytes);
    for (const { organizationId, quota, bytes } of this.unsynced.values())
      this.addToTotal(organizationId, quota, bytes);
  }
}
