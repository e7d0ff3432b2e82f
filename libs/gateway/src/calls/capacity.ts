/**
 * Counts one replica's calls in flight. An organization may never take more places than remain free, so a flood
 * from one fills half at most, and there is room left for a quiet one.
 */
export class Capacity {
  private readonly takenBy = new Map<string, number>();

  constructor(private free: number) {}

  tryTake(organizationId: string): boolean {
    const taken = this.takenBy.get(organizationId) ?? 0;
    if (taken >= this.free) return false;
    this.takenBy.set(organizationId, taken + 1);
    this.free--;
    return true;
  }

  release(organizationId: string): void {
    const left = (this.takenBy.get(organizationId) ?? 0) - 1;
    if (left > 0) this.takenBy.set(organizationId, left);
    else this.takenBy.delete(organizationId);
    this.free++;
  }
}
