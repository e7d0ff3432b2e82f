import { type Dispatcher, fetch, type RequestInit } from 'undici';
import { EgressError } from './exchange.js';

export type Fetch = typeof globalThis.fetch;

/** The standard `fetch` over a dispatcher. Node's own cannot use one from this version of undici. */
export function fetchThrough(dispatcher: Dispatcher): Fetch {
  return async (input, init) => {
    const [url, options] =
      input instanceof Request ? [input.url, await optionsOf(new Request(input, init))] : [input, init];
    try {
      return await fetch(url, { ...(options as RequestInit), dispatcher });
    } catch (error) {
      const { cause } = error as Error;
      throw cause instanceof EgressError ? cause : error;
    }
  };
}

async function optionsOf(request: Request): Promise<RequestInit> {
  const { method, headers, redirect, signal } = request;
  return {
    method,
    headers: [...headers],
    redirect,
    signal,
    body: request.body && (await request.arrayBuffer()),
  };
}
