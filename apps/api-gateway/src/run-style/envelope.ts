import { type ErrorCode, type Failure, statusOfCode } from '@toolbooth/contracts';
import { retryAfterMsOf } from '@toolbooth/gateway';
import type { FastifyRequest } from 'fastify';

const codeOfStatus: Partial<Record<number, string>> = {
  400: 'CL_SCHEMA_VALIDATION',
  401: 'CL_AUCL_INVALID',
  402: 'CL_CREDITS_EXHAUSTED',
  403: 'CL_FORBIDDEN',
  404: 'CL_NOT_FOUND',
  429: 'CL_PROVIDER_QUOTA_FULL',
  502: 'CL_PROVIDER_DOWN',
  503: 'CL_PROVIDER_DOWN',
  504: 'CL_TIMEOUT',
};

const ownCodes: Partial<Record<ErrorCode, { code: string; status?: number }>> = {
  tool_requires_own_key: { code: 'CL_PROVIDER_NOT_FOUND', status: 404 },
  no_allowed_providers: { code: 'CL_PROVIDER_NOT_FOUND', status: 404 },
  tool_not_found: { code: 'CL_TOOL_NOT_FOUND' },
  rate_limit_exceeded: { code: 'CL_RATE_LIMITED' },
  outcome_unknown: { code: 'CL_OUTCOME_UNKNOWN' },
};

export interface RunError {
  code: string;
  message: string;
  http_status: number;
  retryable: boolean;
  retry_after_ms: number | undefined;
}

export function toRunError(failure: Failure): RunError {
  const own = ownCodes[failure.code];
  const status = own?.status ?? statusOfCode[failure.code];
  const retryAfterMs = retryAfterMsOf(failure);
  return {
    code: own?.code ?? codeOfStatus[status] ?? `CL_${failure.code.toUpperCase()}`,
    message: failure.message,
    http_status: status,
    // After a lost answer, a blind repeat could be charged a second time.
    retryable: retryAfterMs !== undefined || (status >= 500 && failure.code !== 'outcome_unknown'),
    retry_after_ms: retryAfterMs,
  };
}

export function isRunStyle({ method, url, headers }: FastifyRequest): boolean {
  const [version, section, name] = (url.split('?')[0] ?? '').split('/').filter(Boolean);
  if (version !== 'v1') return false;
  if (section !== 'tools') return section === 'run' || section === 'status' || section === 'use-cases';
  if (method !== 'GET' || name === 'jobs') return false;
  return name !== undefined || (headers['x-api-key'] !== undefined && headers.authorization === undefined);
}

export function discovered(request: FastifyRequest, data: unknown): object {
  return { success: true, data, meta: { request_id: request.id } };
}
