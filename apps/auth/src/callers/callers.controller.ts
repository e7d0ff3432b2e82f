import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  type Credential,
  hasCode,
  resolveCaller,
  type ResolvedCaller,
  type ToolboothError,
} from '@toolbooth/contracts';
import { LRUCache } from 'lru-cache';
import { hashOf } from '../secrets/mint.js';
import { Callers } from './callers.js';

@Controller()
export class CallersController {
  /** Refusals that can never turn into a yes, so that an agent looping on a dead secret costs no queries. */
  private readonly refusedForGood = new LRUCache<string, ToolboothError>({ max: 10_000 });

  constructor(private readonly callers: Callers) {}

  @Handles(resolveCaller)
  async resolve(credential: Credential): Promise<ResolvedCaller> {
    const fingerprint = hashOf(JSON.stringify(credential));
    const refusal = this.refusedForGood.get(fingerprint);
    if (refusal) throw refusal;
    try {
      return await this.callers.resolve(credential);
    } catch (error) {
      if (hasCode(error, 'api_key_revoked', 'invalid_token')) this.refusedForGood.set(fingerprint, error);
      throw error;
    }
  }
}
