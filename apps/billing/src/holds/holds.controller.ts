import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  type EarlierCall,
  type GrantedHold,
  type HoldRequest,
  placeHold,
  settleHold,
  type Settlement,
} from '@toolbooth/contracts';
import { Ledger } from './ledger.js';
import { Replicas } from './replicas.js';
import type { Settled } from './settling.js';

@Controller()
export class HoldsController {
  private readonly holdAtHome;
  private readonly settleAtHome;

  constructor(ledger: Ledger, replicas: Replicas) {
    this.holdAtHome = replicas.atHome(placeHold, (request) => ledger.hold(request));
    this.settleAtHome = replicas.atHome(settleHold, (settlement) => ledger.settle(settlement));
  }

  @Handles(placeHold)
  hold(request: HoldRequest): Promise<GrantedHold | EarlierCall> {
    return this.holdAtHome(request.spender.organizationId, request);
  }

  @Handles(settleHold)
  settle(settlement: Settlement): Promise<Settled> {
    return this.settleAtHome(settlement.organizationId, settlement);
  }
}
