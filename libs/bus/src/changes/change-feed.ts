import { type BusEvent, type Changes, EVERY_TOPIC } from '@toolbooth/contracts';
import type { Bus } from '../bus.js';

const HEARTBEAT_MS = 250;
const MAX_TOPICS_PER_BEAT = 1000;

export interface ChangeSource {
  /** The changes after this number; with none given, only the latest number. */
  readChanges(after: number | undefined): Promise<Changes>;
}

/** Publishes an owner's change log. Every replica runs one, and followers take beats from any of them. */
export class ChangeFeed {
  private readonly timer: NodeJS.Timeout;
  private upTo: number | undefined;
  private beating = 0;

  constructor(
    private readonly bus: Bus,
    private readonly event: BusEvent<Changes>,
    private readonly source: ChangeSource,
  ) {
    this.timer = setInterval(() => void (this.beating === 0 && this.beat()), HEARTBEAT_MS).unref();
  }

  /** Await this after committing a change, and caches hear of it before the caller does. */
  async beat(): Promise<void> {
    this.beating++;
    try {
      const changes = await this.source.readChanges(this.upTo);
      this.upTo = changes.upTo;
      const topics = changes.topics.length > MAX_TOPICS_PER_BEAT ? [EVERY_TOPIC] : changes.topics;
      this.bus.publish(this.event, { ...changes, topics });
    } catch {
      // Silence is the right signal: with no heartbeat, followers stop trusting their caches.
    } finally {
      this.beating--;
    }
  }

  /** Named for Nest, which calls it on any provider. */
  onModuleDestroy(): void {
    clearInterval(this.timer);
  }
}
