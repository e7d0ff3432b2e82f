import { EgressError, type OutboundRequest, type OutboundResponse, retryAfterMsOf } from '@toolbooth/egress';
import type { Dispatcher } from 'undici';
import type { z } from 'zod';
import { networkCause, parseCause } from './causes.js';
import { type FailureKind, ProviderFailure } from './provider-failure.js';

export const MAX_PROVIDER_ANSWER_BYTES = 32 * 1024 * 1024;

type Query = Record<string, string | number | boolean | undefined>;

interface ProviderRequest {
  /** For a provider with several hosts. The operator's base URL replaces this one too. */
  baseUrl?: string;
  query?: Query;
  headers?: Record<string, string>;
  json?: unknown;
  /** A body that is not JSON; give its `content-type` in `headers`. */
  body?: string;
}

export class ProviderResponse {
  readonly status: number;
  readonly bytes: Buffer;
  private json: unknown;

  constructor(private readonly response: OutboundResponse) {
    this.status = response.status;
    this.bytes = response.body;
  }

  header(name: string): string | undefined {
    return this.response.headers[name]?.toString();
  }

  /** The body if it has this shape. For error bodies, which can be anything. */
  peek<Body>(shape: z.ZodType<Body>): Body | undefined {
    try {
      return this.parse(shape);
    } catch {
      return undefined;
    }
  }

  read<Body>(shape: z.ZodType<Body>): Body {
    try {
      return this.parse(shape);
    } catch (error) {
      const details = { httpStatus: this.status, mayBeBilled: true };
      throw new ProviderFailure('unreadable_answer', 'Its answer could not be read.', details, {
        cause: parseCause(error),
      });
    }
  }

  failure(kind: FailureKind, message = `It answered HTTP ${this.status}.`): ProviderFailure {
    return new ProviderFailure(kind, message, {
      httpStatus: this.status,
      retryAfterMs: retryAfterMsOf(this.header('retry-after')),
    });
  }

  /** For a provider that may name its wait somewhere other than `Retry-After`, which wins if it is there. */
  rateLimited(waitMs: number | undefined): ProviderFailure {
    const failure = this.failure('rate_limited', 'Its rate limit was reached.');
    if (waitMs && waitMs > 0) failure.details.retryAfterMs ??= Math.ceil(waitMs);
    return failure;
  }

  private parse<Body>(shape: z.ZodType<Body>): Body {
    return shape.parse((this.json ??= JSON.parse(this.bytes.toString())));
  }
}

/** A provider's address, authentication and error codes. */
export interface ProviderApi {
  /** Without one, the provider serves only where the operator gives its address. */
  baseUrl?: string;
  /** Where the key goes. A provider without this needs no key, and takes no own key either. */
  authorize?(key: string, path: string): { headers?: Record<string, string>; query?: Query };
  /** Sees every answer before the default rules do, since many providers report failure as HTTP 200. */
  classify?(response: ProviderResponse): FailureKind | ProviderFailure | undefined;
}

export type Exchange = (request: OutboundRequest) => Promise<OutboundResponse>;

export interface Connection {
  exchange: Exchange;
  api: ProviderApi;
  key: string | undefined;
  /** The operator's address for the provider. It may have a path. */
  baseUrlOverride: string | undefined;
  deadline: number;
  signal?: AbortSignal;
}

/** The HTTP client of one attempt. Every failure is thrown as a `ProviderFailure`. */
export class ProviderHttp {
  constructor(private readonly connection: Connection) {}

  async get<Body>(path: string, request: ProviderRequest & { reply: z.ZodType<Body> }): Promise<Body> {
    return (await this.send('GET', path, request)).read(request.reply);
  }

  async post<Body>(path: string, request: ProviderRequest & { reply: z.ZodType<Body> }): Promise<Body> {
    return (await this.send('POST', path, request)).read(request.reply);
  }

  /** For an answer whose headers matter or which is not JSON. */
  async send(
    method: Dispatcher.HttpMethod,
    path: string,
    request: ProviderRequest = {},
  ): Promise<ProviderResponse> {
    const { exchange, api } = this.connection;
    const response = new ProviderResponse(
      await exchange(this.toOutbound(method, path, request)).catch(rethrowAsFailure),
    );
    const failure = api.classify?.(response) ?? classifyStatus(response.status);
    if (failure) throw typeof failure === 'string' ? response.failure(failure) : failure;
    return response;
  }

  private toOutbound(method: Dispatcher.HttpMethod, path: string, request: ProviderRequest): OutboundRequest {
    const { api, key, baseUrlOverride, deadline, signal } = this.connection;
    const credential = key === undefined ? undefined : api.authorize?.(key, path);
    const url = new URL((baseUrlOverride ?? request.baseUrl ?? api.baseUrl ?? '') + path);
    for (const [name, value] of Object.entries({ ...request.query, ...credential?.query })) {
      if (value !== undefined) url.searchParams.append(name, String(value));
    }
    const isJson = request.json !== undefined;
    return {
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: {
        accept: 'application/json',
        'user-agent': 'Toolbooth',
        ...(isJson && { 'content-type': 'application/json' }),
        ...request.headers,
        ...credential?.headers,
      },
      body: isJson ? JSON.stringify(request.json) : request.body,
      deadline,
      maxBytes: MAX_PROVIDER_ANSWER_BYTES,
      signal,
    };
  }
}

export function bearer(key: string): { headers: Record<string, string> } {
  return { headers: { authorization: `Bearer ${key}` } };
}

export function classifyStatus(status: number): FailureKind | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status === 401) return 'key_rejected';
  if (status === 402) return 'quota_spent';
  if (status === 429) return 'rate_limited';
  return status >= 400 && status < 500 ? 'request_refused' : 'provider_error';
}

function rethrowAsFailure(error: unknown): never {
  if (!(error instanceof EgressError)) throw error;
  const kinds: Partial<Record<EgressError['reason'], FailureKind>> = {
    timeout: 'timeout',
    too_large: 'unreadable_answer',
  };
  throw new ProviderFailure(
    kinds[error.reason] ?? 'provider_error',
    error.message,
    { mayBeBilled: error.requestSent },
    { cause: networkCause(error.cause) },
  );
}
