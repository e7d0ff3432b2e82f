import { retryAfterMsOf } from '@toolbooth/egress';
import { classifyStatus, ProviderFailure } from '@toolbooth/providers';
import type { SourceResponse } from './http/send.js';

/** Statuses that are about the credential or the source's health, and not about one call. */
const ROUTE_STATUSES = [401, 402, 408, 429];

/** A tool refused this one call. Its words are for the caller, who can act on them, and another key would not help. */
export function toolError(words: string, httpStatus?: number): ProviderFailure {
  const message = httpStatus ? `The tool answered HTTP ${httpStatus}.` : 'The tool reported an error.';
  return new ProviderFailure('target_missing', message, { httpStatus, toolMessage: words });
}

export function isAboutOneCall(status: number): boolean {
  return status >= 400 && status < 500 && !ROUTE_STATUSES.includes(status);
}

export function httpStatusOf(error: unknown): number | undefined {
  return error instanceof ProviderFailure ? error.details.httpStatus : undefined;
}

/** How a server refuses a transport or an era of MCP that it does not speak. */
export function isBadRequest(error: unknown): boolean {
  return [400, 404, 405].includes(httpStatusOf(error) ?? 0);
}

export function statusFailure(
  { status, headers, wasCarriedOut }: SourceResponse,
  words: string,
): ProviderFailure {
  return new ProviderFailure(classifyStatus(status) ?? 'unreadable_answer', `It answered HTTP ${status}.`, {
    httpStatus: status,
    retryAfterMs: retryAfterMsOf(headers['retry-after']),
    toolMessage: words,
    mayBeBilled: wasCarriedOut,
  });
}

/** For a request that follows the call itself. Its failure does not prove that nothing was done. */
export function failAfterStart(error: unknown): never {
  if (error instanceof ProviderFailure) error.details.mayBeBilled = true;
  throw error;
}

export function unreadable(problem: string): ProviderFailure {
  return new ProviderFailure('unreadable_answer', problem, { mayBeBilled: true });
}
