import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus, unavailable } from '@toolbooth/bus';
import {
  type EarlierCall,
  type GrantedHold,
  hasCode,
  type HoldRequest,
  type OutputOf,
  placeHold,
  settleHold,
  type Settlement,
  ToolboothError,
} from '@toolbooth/contracts';

/** After this long a request is sent again, since the replica that took it may have died. Repeats are harmless. */
const PATIENCE_MS = 3000;
const HOLD_TRIES = 3;
const PAUSE_MS = 200;

@Injectable()
export class LedgerClient {
  constructor(private readonly bus: Bus) {}

  async hold(request: HoldRequest): Promise<GrantedHold | EarlierCall> {
    for (let tries = 0; tries < HOLD_TRIES; tries++) {
      try {
        return await this.bus.request(placeHold, request, Date.now() + PATIENCE_MS);
      } catch (error) {
        if (!hasCode(error, 'outcome_unknown')) throw error;
      }
    }
    // No provider was called, and a hold that did commit expires uncharged.
    throw unavailable();
  }

  /** Keeps trying until the deadline, since nothing else may end a hold whose settlement might have committed. */
  async settle(settlement: Settlement, deadline: number): Promise<OutputOf<typeof settleHold>> {
    do {
      try {
        return await this.bus.request(settleHold, settlement, Date.now() + PATIENCE_MS);
      } catch (error) {
        if (!hasCode(error, 'outcome_unknown', 'tools_unavailable')) throw error;
      }
      await sleep(PAUSE_MS);
    } while (Date.now() < deadline);
    throw new ToolboothError(
      'outcome_unknown',
      'The call ran, but its charge could not be confirmed. Repeat it with the same Idempotency-Key, or check your activity.',
    );
  }
}
