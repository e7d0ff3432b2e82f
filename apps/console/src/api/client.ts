import { type DataOf, type ErrorBody, type operations, parseJson, stringifyJson } from '@toolbooth/client';
import createClient from 'openapi-fetch';
import { ApiError, hasCode } from './api-error';
import { RouteRequest, type Routes } from './routes';

/** Longer than any deadline of the server's. */
const TIMEOUT_MS = 75_000;

export type ItemOf<Name extends keyof operations> = DataOf<Name> extends (infer Item)[] ? Item : never;

export type RequestBody<Name extends keyof operations> = NonNullable<
  operations[Name]['requestBody']
>['content']['application/json'];

export const api = createClient<Routes, 'application/json'>({
  Request: RouteRequest as typeof Request,
  bodySerializer: stringifyJson,
  fetch: send,
});

async function send(request: Request): Promise<Response> {
  const signal = AbortSignal.any([request.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  let response: Response;
  try {
    response = await fetch(request, { signal });
    // An answer that is cut short is no answer.
    await response.clone().arrayBuffer();
  } catch (error) {
    throw request.signal.aborted ? error : ApiError.unanswered(request);
  }
  if (response.ok) return response;

  const body = (await response.json().catch(() => ({}))) as { error?: ErrorBody };
  const error = body.error?.code ? new ApiError(body.error) : ApiError.unanswered(request);
  if (!hasCode(error, 'invalid_token', 'missing_api_key')) throw error;
  location.assign(`/auth/sign-in?return_to=${encodeURIComponent(location.pathname + location.search)}`);
  // The page is leaving, so there is nothing to show.
  return new Promise(() => undefined);
}

/** The body of an answer. A failure has been thrown before this. */
export async function bodyOf<Body>(answer: Promise<{ data?: Body }>): Promise<Body> {
  return (await answer).data as Body;
}

/** The body of an answer that was read with `parseAs: 'text'`, so that a tool's result keeps every digit. */
export async function exactBodyOf<Body>(answer: Promise<{ data?: string }>): Promise<Body> {
  return parseJson(await bodyOf(answer)) as Body;
}

/** `crypto.randomUUID` is missing on a plain-HTTP address. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
