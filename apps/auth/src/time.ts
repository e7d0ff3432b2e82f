export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function fromNow(ms: number): Date {
  return new Date(Date.now() + ms);
}

/** A Prisma filter on `expiresAt`. */
export function unexpired(): { expiresAt: { gt: Date } } {
  return { expiresAt: { gt: new Date() } };
}
