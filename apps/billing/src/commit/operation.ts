import type { HoldRequest } from '@toolbooth/contracts';
import type { Draft } from '../holds/draft.js';

/** One request to the ledger: what must be read for it, and how it is then decided. */
export interface LedgerOperation<Answer = unknown> {
  organizationId: string;
  generationId: string;
  /** Set for a hold. */
  request?: HoldRequest;
  claimId: string | null;
  decide(draft: Draft): Answer;
}
