import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { defineEvent, hasCode, type Operation } from '@toolbooth/contracts';
import { Chores } from '@toolbooth/service';

const HEARTBEAT_MS = 500;
const SILENCE_MS = 1500;
const HANDOVER_TIMEOUT_MS = 1500;

const heartbeat = defineEvent<string>('billing.replicas.heartbeat');

/**
 * Gives each organization a home among the live replicas, so that they do not take turns at one hot row.
 * This is only for speed. Any replica can decide any operation, and does when the home does not answer.
 */
@Injectable()
export class Replicas implements OnApplicationBootstrap {
  private readonly id = randomUUID();
  private readonly lastHeardMs = new Map<string, number>();
  private all: string[] = [this.id];

  constructor(
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.listen(heartbeat, (id) => {
      if (id !== this.id) this.lastHeardMs.set(id, performance.now());
    });
    this.chores.repeat('greet the other replicas', HEARTBEAT_MS, () => {
      this.bus.publish(heartbeat, this.id);
      this.forget((_id, heardMs) => performance.now() - heardMs > SILENCE_MS);
    });
  }

  /** Makes a handler run at the organization's home. It must be safe to run twice. */
  atHome<Input, Output>(
    operation: Operation<Input, Output>,
    handler: (input: Input) => Promise<Output>,
  ): (organizationId: string, input: Input) => Promise<Output> {
    const at = (id: string): Operation<Input, Output> => ({ subject: `${operation.subject}.${id}` });
    this.bus.serve(at(this.id), handler);

    return (organizationId, input) => {
      const home = this.homeOf(organizationId);
      if (home === this.id) return handler(input);
      return this.bus
        .request(at(home), input, Date.now() + HANDOVER_TIMEOUT_MS)
        .catch(async (error: unknown) => {
          if (!hasCode(error, 'tools_unavailable', 'outcome_unknown')) throw error;
          this.forget((id) => id === home);
          // If this replica cannot decide either, what the home may have done still stands.
          return handler(input).catch((ownError: unknown) => {
            throw hasCode(ownError, 'tools_unavailable') ? error : ownError;
          });
        });
    };
  }

  private homeOf(organizationId: string): string {
    return this.all.length === 1 ? this.id : (this.all[crc32(organizationId) % this.all.length] ?? this.id);
  }

  private forget(isGone: (id: string, heardMs: number) => boolean): void {
    for (const [id, heardMs] of this.lastHeardMs) if (isGone(id, heardMs)) this.lastHeardMs.delete(id);
    this.all = [this.id, ...this.lastHeardMs.keys()].sort();
  }
}
