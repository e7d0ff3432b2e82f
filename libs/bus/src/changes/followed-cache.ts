import { type BusEvent, type Changes, EVERY_TOPIC } from '@toolbooth/contracts';
import { LRUCache } from 'lru-cache';
import type { Bus } from '../bus.js';

const MAX_SILENCE_MS = 1500;
const MAX_CHANGED_TOPICS = 10_000;
/** So that keys which are no longer used take no memory. */
const LIFETIME_MS = 120_000;

export interface Loaded<Value> {
  value: Value;
  /** A change to any of these invalidates the value. */
  topics: string[];
}

/** For values whose size a caller chooses. A size is a whole number above zero. */
interface SizeBound<Value> {
  maxSize: number;
  sizeOf(value: Value, key: string): number;
}

interface Entry<Value> extends Loaded<Value> {
  /** When its load began, so that a change which overtakes the load invalidates it too. */
  epoch: number;
}

/** A bounded cache that follows the change feed of its data. It is bypassed while the feed is silent. */
export class FollowedCache<Value> {
  private readonly entries: LRUCache<string, Entry<Value>>;
  private readonly loads = new Map<string, { epoch: number; startedAt: number; value: Promise<Value> }>();
  private readonly changedInEpoch = new Map<string, number>();
  /** The feed's latest number, and when it was last heard. */
  private upTo = -1;
  private heardAt = -Infinity;
  private epoch = 0;
  private clearedInEpoch = 0;

  constructor(
    bus: Pick<Bus, 'listen'>,
    feed: BusEvent<Changes>,
    maxEntries: number,
    bound?: SizeBound<Value>,
  ) {
    this.entries = new LRUCache({
      max: maxEntries,
      ...(bound && {
        maxSize: bound.maxSize,
        sizeCalculation: ({ value }: Entry<Value>, key: string) => bound.sizeOf(value, key),
      }),
      ttl: LIFETIME_MS,
      ttlAutopurge: true,
      perf: performance,
    });
    bus.listen(feed, (changes) => this.follow(changes));
  }

  /** The value if it is cached and still valid. */
  peek(key: string): Value | undefined {
    const entry = this.entries.get(key);
    return entry && this.isCurrent(entry) ? entry.value : undefined;
  }

  /** Callers of one key share one load. A load that fails is not cached. */
  get(key: string, load: () => Promise<Loaded<Value>>): Value | Promise<Value> {
    const cached = this.peek(key);
    if (cached !== undefined) return cached;
    const { epoch } = this;
    const startedAt = performance.now();
    const running = this.loads.get(key);
    if (running?.epoch === epoch && startedAt - running.startedAt < MAX_SILENCE_MS) return running.value;

    const value: Promise<Value> = load()
      .then((loaded) => {
        this.entries.set(key, { ...loaded, epoch });
        return loaded.value;
      })
      .finally(() => this.loads.get(key)?.value === value && this.loads.delete(key));
    this.loads.set(key, { epoch, startedAt, value });
    return value;
  }

  clear(): void {
    this.invalidate([EVERY_TOPIC]);
  }

  private isCurrent({ epoch, topics }: Entry<Value>): boolean {
    if (this.isSilent() || epoch < this.clearedInEpoch) return false;
    return topics.every((topic) => epoch >= (this.changedInEpoch.get(topic) ?? 0));
  }

  /** While this is true, anything may have changed. */
  private isSilent(): boolean {
    return performance.now() - this.heardAt > MAX_SILENCE_MS;
  }

  private follow({ after, upTo, topics }: Changes): void {
    // Lower numbers come from a replica that lags or, after a silence, from a restored database.
    if (upTo < this.upTo && !this.isSilent()) return;
    const hasGap = after > this.upTo || upTo < this.upTo;
    if (hasGap) this.clear();
    else if (upTo > this.upTo) this.invalidate(topics);
    this.upTo = upTo;
    this.heardAt = performance.now();
  }

  private invalidate(topics: string[]): void {
    this.epoch++;
    for (const topic of topics) this.changedInEpoch.set(topic, this.epoch);
    if (this.changedInEpoch.has(EVERY_TOPIC) || this.changedInEpoch.size > MAX_CHANGED_TOPICS) {
      this.clearedInEpoch = this.epoch;
      this.changedInEpoch.clear();
    }
  }
}
