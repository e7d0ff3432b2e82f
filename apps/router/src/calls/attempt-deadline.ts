/** Whatever the routes before it took, an attempt is given this share of the call's time if that much is left. */
const FAIR_SHARE = 1 / 5;

export interface AttemptTime {
  deadline: number;
  /** A timeout after less than a fair share says nothing about the route. */
  isFair: boolean;
}

/** Splits a call's one deadline so that a provider that hangs leaves time for the next. */
export function timeForAttempt(beganAt: number, deadline: number, now: number, isLast: boolean): AttemptTime {
  const leftMs = deadline - now;
  const fairMs = (deadline - beganAt) * FAIR_SHARE;
  const givenMs = isLast ? leftMs : Math.max(leftMs / 2, Math.min(leftMs, fairMs));
  return { deadline: now + Math.ceil(givenMs), isFair: givenMs >= fairMs };
}
