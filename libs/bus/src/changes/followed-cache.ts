import { type BusEvent, type Changes, EVERY_TOPIC } from '@toolbooth/contracts';
import { LRUCache } from 'lru-cache';
import type { Bus } from '../bus.js';

const SILENCE_LIMIT_MS = 1500;
const MAX_CHANGED_TOPICS = 10_000;
/** Memory then follows the keys in use, and not all that were ever seen. */
const LIFETIME_MS = 120_000;

export interface Loaded<Value> {
  value: Value;
  /** A change to any of these voids the value. */
  topics: string[];
}

interface Entry<Value> extends Loaded<Value> {
  /** When its load began, so that a change which overtakes the load voids it too. */
  epoch: number;
}

/** A bounded cache of another service's data. It is void after a gap in the owner's feed, and while it is silent. */
export class FollowedCache<Value> {
  private readonly entries: LRUCache<string, Entry<Value>>;
  private readonly loads = new Map<string, { epoch: number; startedAt: number; value: Promise<Value> }>();
  private readonly changedInEpoch = new Map<string, number>();
  private epoch = 0;
  private voidedInEpoch = 0;
  private upTo = -1;
  private heardAt = -Infinity;

  constructor(bus: Pick<Bus, 'listen'>, feed: BusEvent<Changes>, maxEntries: number) {
    this.entries = new LRUCache({ max: maxEntries, ttl: LIFETIME_MS, ttlAutopurge: true, perf: performance });
    bus.listen(feed, (changes) => this.follow(changes));
  }

  /** The value if it is cached and still true. */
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
    if (running?.epoch === epoch && startedAt - running.startedAt < SILENCE_LIMIT_MS) return running.value;

    const value: Promise<Value> = load()
      .then((loaded) => {
        this.entries.set(key, { ...loaded, epoch });
        return loaded.value;
      })
      .finally(() => this.loads.get(key)?.value === value && this.loads.delete(key));
    this.loads.set(key, { epoch, startedAt, value });
    return value;
  }

  private isCurrent({ epoch, topics }: Entry<Value>): boolean {
    if (this.isSilent() || epoch < this.voidedInEpoch) return false;
    return topics.every((topic) => epoch >= (this.changedInEpoch.get(topic) ?? 0));
  }

  private isSilent(): boolean {
    return performance.now() - this.heardAt > SILENCE_LIMIT_MS;
  }

  private follow({ after, upTo, topics }: Changes): void {
    const wasSilent = this.isSilent();
    // A beat from a replica that lags says nothing of now. After a silence it may be a restored database.
    if (upTo < this.upTo && !wasSilent) return;
    const hasGap = after > this.upTo || upTo < this.upTo;
    if (hasGap || upTo > this.upTo) {
      this.epoch++;
      if (hasGap || topics.includes(EVERY_TOPIC) || this.changedInEpoch.size > MAX_CHANGED_TOPICS)
        this.voidAll();
      else for (const topic of topics) this.changedInEpoch.set(topic, this.epoch);
    }
    this.upTo = upTo;
    this.heardAt = performance.now();
  }

  private voidAll(): void {
    this.voidedInEpoch = this.epoch;
    this.changedInEpoch.clear();
  }
}
