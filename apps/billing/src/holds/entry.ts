import { type Ending, type Failure, generationTime, type Settlement, type Usage } from '@toolbooth/contracts';
import type { Entry, Hold } from '../generated/client.js';

const LONGEST_LABEL = 200;
const LONGEST_ARGUMENTS = 65_536;
const LARGEST_INTEGER = 2 ** 31 - 1;

export type Report = Omit<Settlement, 'generationId' | 'organizationId'>;
export type Amounts = Pick<Entry, 'cost' | 'charged' | 'providerCost' | 'loss'>;

/** Postgres refuses NUL and half of a surrogate pair. */
function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

export function storableLabel(text: string): string {
  return storable(text.slice(0, LONGEST_LABEL));
}

/** A granted hold can always settle, so whatever a report holds is made to fit its column. */
export function entryOf(hold: Hold, report: Report, amounts: Amounts, expired: boolean): Entry {
  const { argumentsJson } = report;
  return {
    id: hold.id,
    organizationId: hold.organizationId,
    createdAt: new Date(generationTime(hold.id)),
    held: hold.amount,
    cost: amounts.cost,
    charged: amounts.charged,
    providerCost: amounts.providerCost,
    loss: amounts.loss,
    latencyMs: Math.min(Math.max(Math.round(report.latencyMs) || 0, 0), LARGEST_INTEGER),
    status: report.status,
    spenderKind: hold.spenderKind,
    isByok: hold.isByok,
    cached: report.cached,
    expired,
    projectId: hold.projectId,
    spenderId: hold.spenderId,
    userId: hold.userId,
    tool: hold.tool,
    source: hold.source,
    provider: report.provider && storableLabel(report.provider),
    servedBy: report.servedBy && storableLabel(report.servedBy),
    error: report.error && JSON.stringify(report.error),
    attempts: JSON.stringify(report.attempts),
    arguments: argumentsJson && argumentsJson.length <= LONGEST_ARGUMENTS ? storable(argumentsJson) : null,
  };
}

export function usageOf({ cost, charged, isByok }: Pick<Entry, 'cost' | 'charged' | 'isByok'>): Usage {
  return { costNanoUsd: cost, chargedNanoUsd: charged, isByok };
}

export function endingOf(entry: Omit<Entry, 'arguments'>): Ending {
  const { status, provider, servedBy, cached } = entry;
  const error = entry.error === null ? null : (JSON.parse(entry.error) as Failure);
  return { status, error, provider, servedBy, cached, usage: usageOf(entry) };
}
