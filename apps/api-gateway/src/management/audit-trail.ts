import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  type AuditEntry,
  type Caller,
  createOrganization,
  hasCode,
  isRecord,
  type ManagementOperation,
  recordAudit,
  stringifyWithUsd,
} from '@toolbooth/contracts';
import { LOG, type Logger } from '@toolbooth/service';

const RETRY_PAUSE_MS = 500;
const TRIES = 10;

@Injectable()
export class AuditTrail {
  constructor(
    private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  /** Runs a change and records it. One whose answer was lost is recorded too, since it may have happened. */
  async recording(
    operation: ManagementOperation,
    actor: Caller,
    input: Record<string, unknown>,
    change: () => Promise<unknown>,
  ): Promise<unknown> {
    try {
      const answer = await change();
      await this.record(entryOf(operation, actor, input, answer));
      return answer;
    } catch (error) {
      if (hasCode(error, 'outcome_unknown'))
        await this.record(entryOf(operation, actor, { ...input, outcome: 'unknown' }, undefined));
      throw error;
    }
  }

  /** The change has been made, so its answer (perhaps a key's only showing) must reach the caller regardless. */
  private async record(entry: AuditEntry): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await this.bus.request(recordAudit, entry);
        return;
      } catch (error) {
        if (tries < TRIES && hasCode(error, 'tools_unavailable')) {
          await sleep(RETRY_PAUSE_MS);
          continue;
        }
        this.log.error({ err: error, ...entry, detailsJson: undefined }, 'A change missed the audit log');
        return;
      }
    }
  }
}

function entryOf(
  operation: ManagementOperation,
  actor: Caller,
  input: Record<string, unknown>,
  answer: unknown,
): AuditEntry {
  const textOf = (value: unknown): string | null => (typeof value === 'string' ? value : null);
  const madeId = operation.creates && isRecord(answer) ? textOf(answer.id) : null;
  const lastParameter = /:(\w+)[^:]*$/.exec(operation.path)?.[1] ?? '';
  const details = Object.entries(input).filter(([field]) => !operation.secrets?.includes(field));
  return {
    actor,
    action: operation.name,
    organizationId: operation.name === createOrganization.name ? madeId : textOf(input.organization_id),
    targetId: madeId ?? textOf(input[lastParameter]),
    detailsJson: stringifyWithUsd(Object.fromEntries(details)),
  };
}
