import type { FastifyInstance } from 'fastify';
import { bearerSecretOf } from '../callers/credentials.js';
import { Capacity, overCapacity } from './capacity.js';

const STARTS_PER_TURN = 16;
const STARTS_PER_SHORT_TURN = 4;
/** Refusing takes time too, and callers who retry at once would otherwise have all of it. */
const REFUSALS_PER_TURN = 44;
const MOST_WAITING = 10_000;
const LONGEST_LINE = 1000;

type Proceed = (refusal?: Error) => void;

/**
 * Starts only a few requests in each turn of the event loop, from each credential in rotation. Calls under way
 * then go before new ones, and a quiet caller does not stand behind a flood.
 */
export class Turnstile {
  private readonly lines = new Map<string, Proceed[]>();
  private readonly places = new Capacity(MOST_WAITING);
  private readonly refused: Proceed[] = [];
  private startsLeft = STARTS_PER_TURN;
  private startsNextTurn = STARTS_PER_TURN;
  private nextTurn: NodeJS.Immediate | undefined;

  enter(credential: string, proceed: Proceed): void {
    this.awaitNextTurn();
    if (this.startsLeft > 0) return this.start(proceed);
    const line = this.lines.get(credential) ?? [];
    if (line.length >= LONGEST_LINE || !this.places.tryTake(credential)) return this.refuse(proceed);
    line.push(proceed);
    this.lines.set(credential, line);
  }

  /** Node accepts one connection a turn, so turns must be short for as long as new ones keep coming. */
  shortenNextTurn(): void {
    this.startsNextTurn = STARTS_PER_SHORT_TURN;
  }

  private start(proceed: Proceed): void {
    this.startsLeft--;
    proceed();
  }

  private refuse(proceed: Proceed): void {
    if (this.refused.length < MOST_WAITING) this.refused.push(proceed);
    else proceed(overCapacity);
  }

  private awaitNextTurn(): void {
    this.nextTurn ??= setImmediate(() => this.turn());
  }

  private turn(): void {
    this.nextTurn = undefined;
    this.startsLeft = this.startsNextTurn;
    this.startsNextTurn = STARTS_PER_TURN;
    if (this.lines.size > 0 || this.refused.length > 0) this.awaitNextTurn();
    for (const proceed of this.refused.splice(0, REFUSALS_PER_TURN)) proceed(overCapacity);
    for (const [credential, line] of this.lines) {
      if (this.startsLeft === 0) return;
      const proceed = line.shift();
      // Setting it again sends it to the back, where this loop meets it once more.
      this.lines.delete(credential);
      if (line.length > 0) this.lines.set(credential, line);
      this.places.release(credential);
      if (proceed) this.start(proceed);
    }
  }
}

/** Every call is a POST. It waits, or is refused, before its body is read or its credential checked. */
export function takeTurns(http: FastifyInstance): void {
  const turnstile = new Turnstile();
  http.addHook('onRequest', ({ method, headers, socket }, _reply, done) => {
    if (socket.bytesWritten === 0) turnstile.shortenNextTurn();
    if (method === 'POST') turnstile.enter(bearerSecretOf(headers) ?? '', done);
    else done();
  });
}
