import { ToolboothError } from '@toolbooth/contracts';

/** One object for every refusal, since a flood should not cost a stack trace each. */
export const overCapacity = new ToolboothError(
  'tools_unavailable',
  'Too many calls are in progress. This one was not started or charged. Try again shortly.',
  { retryAfterMs: 1000 },
);

/**
 * A number of places. Nobody may take more than remain free, so a flood from one fills half at most, and there
 * is room left for someone quiet.
 */
export class Capacity {
  private readonly takenBy = new Map<string, number>();

  constructor(private free: number) {}

  tryTake(owner: string): boolean {
    const taken = this.takenBy.get(owner) ?? 0;
    if (taken >= this.free) return false;
    this.takenBy.set(owner, taken + 1);
    this.free--;
    return true;
  }

  release(owner: string): void {
    const left = (this.takenBy.get(owner) ?? 0) - 1;
    if (left > 0) this.takenBy.set(owner, left);
    else this.takenBy.delete(owner);
    this.free++;
  }
}
