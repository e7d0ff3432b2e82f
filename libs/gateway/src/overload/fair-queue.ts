import { Capacity } from '@toolbooth/service';
import type { FastifyInstance } from 'fastify';
import type { CallersService } from '../callers/callers.service.js';
import { bearerSecretOf } from '../callers/credentials.js';
import { overCapacity } from './over-capacity.js';

const STARTS_PER_TURN = 32;
const STARTS_PER_SHORT_TURN = 4;
const MAX_WAITING = 10_000;
const MAX_WAITING_PER_CREDENTIAL = 1000;

type Proceed = (refusal?: Error) => void;

/**
 * Starts a group of requests at the end of each turn of the event loop, round-robin by credential. Calls under way
 * then go before new ones, and a quiet caller does not wait behind a flood.
 */
export class FairQueue {
  private readonly queues = new Map<string, Proceed[]>();
  private readonly capacity = new Capacity(MAX_WAITING);
  private readonly refused: Proceed[] = [];
  private startsNextTurn = STARTS_PER_TURN;
  private nextTurn: NodeJS.Immediate | undefined;

  enqueue(credential: string, proceed: Proceed): void {
    this.scheduleTurn();
    const queue = this.queues.get(credential) ?? [];
    if (queue.length >= MAX_WAITING_PER_CREDENTIAL || !this.capacity.tryTake(credential))
      return this.refuse(proceed);
    queue.push(proceed);
    this.queues.set(credential, queue);
  }

  /** Node accepts one connection a turn, so turns must be short for as long as new ones keep coming. */
  shortenNextTurn(): void {
    this.startsNextTurn = STARTS_PER_SHORT_TURN;
  }

  private refuse(proceed: Proceed): void {
    if (this.refused.length < MAX_WAITING) this.refused.push(proceed);
    else proceed(overCapacity);
  }

  private scheduleTurn(): void {
    this.nextTurn ??= setImmediate(() => this.turn());
  }

  private turn(): void {
    this.nextTurn = undefined;
    let startsLeft = this.startsNextTurn;
    this.startsNextTurn = STARTS_PER_TURN;
    if (this.queues.size > 0 || this.refused.length > 0) this.scheduleTurn();
    // Refusing takes time too, and callers who retry at once would otherwise have all of it.
    for (const proceed of this.refused.splice(0, startsLeft)) proceed(overCapacity);
    for (const [credential, queue] of this.queues) {
      if (startsLeft-- === 0) return;
      const proceed = queue.shift();
      // Setting it again moves it to the end of the map, where this loop meets it once more.
      this.queues.delete(credential);
      if (queue.length > 0) this.queues.set(credential, queue);
      this.capacity.release(credential);
      proceed?.();
    }
  }
}

/** A hook rather than a guard, so that a call (always a POST) waits or is refused before its body is read. */
export function queueRequestsFairly(http: FastifyInstance, callers: CallersService): void {
  const queue = new FairQueue();
  http.addHook('onRequest', ({ method, headers, socket }, _reply, done) => {
    if (socket.bytesWritten === 0) queue.shortenNextTurn();
    if (method === 'POST') queue.enqueue(callers.queueOf(bearerSecretOf(headers) ?? ''), done);
    else done();
  });
}
