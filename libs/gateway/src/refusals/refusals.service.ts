import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  type CallLabels,
  type Failure,
  recordRefusals,
  type RefusedCalls,
  type SpenderIdentity,
  statusOfCode,
} from '@toolbooth/contracts';
import { Scheduler } from '@toolbooth/service';
import { labelsOf } from '../calls/call-labels.js';
import { overCapacity } from '../overload/over-capacity.js';
import { RefusalCounts } from './refusal-counts.js';

/** Each gateway replica records this many of an organization's refusals in a period one by one, and counts the rest. */
const MAX_SINGLE_RECORDS = 100;
const PERIOD_MS = 5 * 60_000;
const SEND_INTERVAL_MS = 5000;
/** The caller waits for this, so that it can look up the id that it is given. */
const RECORD_TIMEOUT_MS = 1000;
const RECORDS_PER_REQUEST = 500;
const MAX_UNSENT_RECORDS = 10_000;
const MAX_TOOL_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 500;

interface RefusedCall {
  generationId: string;
  spender: SpenderIdentity;
  tool: string;
  clientTitle: string | null;
  labels?: CallLabels;
}

/** Puts refused calls in activity. A flood costs a sum in memory for each call, and a row every few seconds. */
@Injectable()
export class RefusalsService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly singlesByOrganization = new Map<string, number>();
  private readonly counts = new RefusalCounts();
  /** Kept apart from the counts, since `billing` may have them already. */
  private readonly unsent: RefusedCalls[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('record refused calls', SEND_INTERVAL_MS, () => this.sendCounts());
    this.scheduler.every('start a period of refusals', PERIOD_MS, () => this.singlesByOrganization.clear());
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.sendCounts().catch(() => undefined);
  }

  /** Does nothing for a failure that is no refusal. It never rejects. */
  async record(call: RefusedCall, failure: Failure): Promise<void> {
    if (!isRefusal(failure)) return;
    const refused = toRefusedCalls(call, failure);
    const singles = this.singlesByOrganization.get(refused.organizationId) ?? 0;
    if (singles >= MAX_SINGLE_RECORDS) {
      this.counts.add(refused);
      return;
    }
    this.singlesByOrganization.set(refused.organizationId, singles + 1);
    await this.send([refused]).catch(() => undefined);
  }

  async sendCounts(): Promise<void> {
    this.keep(this.counts.take());
    while (this.unsent.length > 0) await this.send(this.unsent.splice(0, RECORDS_PER_REQUEST));
  }

  private async send(records: RefusedCalls[]): Promise<void> {
    try {
      await this.bus.request(recordRefusals, records, Date.now() + RECORD_TIMEOUT_MS);
    } catch (error) {
      this.keep(records);
      throw error;
    }
  }

  private keep(records: RefusedCalls[]): void {
    this.unsent.push(...records.slice(0, MAX_UNSENT_RECORDS - this.unsent.length));
  }
}

/** After a fault of ours a call may have a hold, and then gets its record when that expires. */
function isRefusal({ code, message, isRecorded }: Failure): boolean {
  const isFault =
    statusOfCode[code] >= 500 && code !== 'tool_price_limit' && message !== overCapacity.message;
  return !isRecorded && !isFault;
}

function toRefusedCalls(
  { generationId, spender, tool, clientTitle, labels }: RefusedCall,
  failure: Failure,
): RefusedCalls {
  const { kind, id, userId, organizationId, projectId } = spender;
  return {
    generationId,
    count: 1,
    organizationId,
    projectId,
    spender: { kind, id, userId },
    childId: spender.child?.id,
    tool: tool.slice(0, MAX_TOOL_LENGTH),
    clientTitle,
    labels: labelsOf(spender, labels),
    error: { code: failure.code, message: messageOf(failure).slice(0, MAX_MESSAGE_LENGTH) },
  };
}

/** What is wrong with an argument can quote it, and activity holds no arguments by default. */
function messageOf({ code, message, param = 'arguments' }: Failure): string {
  return code === 'invalid_tool_arguments' ? `${param} is not valid.` : message;
}
