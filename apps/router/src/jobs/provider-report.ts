import type { JobProgress, NanoUsd } from '@toolbooth/contracts';
import type { FailureDetails, FailureKind } from '@toolbooth/providers';

/** Where a provider's job stands, as plain data. A completed job's result is already in the store. */
export type ProviderReport =
  | { status: 'running'; handle: unknown; pollAfterMs: number; progress?: JobProgress; notes: string[] }
  | { status: 'completed' | 'cancelled' | 'step_limit_reached'; costNanoUsd: NanoUsd }
  | {
      status: 'failed';
      costNanoUsd: NanoUsd;
      failure: { kind: FailureKind; message: string; details: FailureDetails };
      /** The request failed, rather than the job: the provider may be working on it still. */
      mayBeRunning: boolean;
    };
