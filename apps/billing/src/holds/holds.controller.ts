import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  type EarlierCall,
  findEarlierCall,
  type GrantedHold,
  type HoldRequest,
  type KeyedRequest,
  placeHold,
  settleHold,
  type Settlement,
} from '@toolbooth/contracts';
import { HoldsService } from './holds.service.js';
import { ReplicaAffinity } from './replica-affinity.js';
import type { Settled } from './settle-hold.js';

@Controller()
export class HoldsController {
  private readonly holdAtHome;
  private readonly settleAtHome;

  constructor(
    private readonly holds: HoldsService,
    affinity: ReplicaAffinity,
  ) {
    this.holdAtHome = affinity.atHome(placeHold, (request) => holds.hold(request));
    this.settleAtHome = affinity.atHome(settleHold, (settlement) => holds.settle(settlement));
  }

  @Handles(placeHold)
  hold(request: HoldRequest): Promise<GrantedHold | EarlierCall> {
    return this.holdAtHome(request.spender.organizationId, request);
  }

  @Handles(findEarlierCall)
  findEarlierCall(request: KeyedRequest): Promise<EarlierCall | undefined> {
    return this.holds.findEarlierCall(request);
  }

  @Handles(settleHold)
  settle(settlement: Settlement): Promise<Settled> {
    return this.settleAtHome(settlement.organizationId, settlement);
  }
}
