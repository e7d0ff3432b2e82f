import type { Dispatcher } from 'undici';
import { AddressGuard, type Resolver } from './address-guard.js';
import { AddressPolicy, type AddressSettings } from './address-policy.js';
import { guardedDispatcher, type ProxySettings, trustedDispatcher } from './dispatchers.js';
import {
  EgressError,
  exchange,
  type OutboundRequest,
  type OutboundResponse,
  type Reserve,
} from './exchange.js';
import { type FetchedPage, fetchPage, type PageRequest } from './fetch-page.js';
import { type Fetch, fetchThrough } from './fetch-through.js';

type EgressSettings = ProxySettings & AddressSettings;

/** A service's outbound HTTP. Each dispatcher keeps one connection pool per origin. */
export class Egress {
  /** For addresses that the operator set. */
  readonly trusted: Dispatcher;
  /** For URLs that users give. An address that is not allowed fails with `forbidden_address`. */
  readonly guarded: Dispatcher;
  /** The same two, for libraries that take a `fetch`. The caller sets the time limit, with a signal. */
  readonly trustedFetch: Fetch;
  readonly guardedFetch: Fetch;
  readonly reserve: Reserve | undefined;

  constructor(
    readonly settings: EgressSettings,
    resolver?: Resolver,
  ) {
    this.trusted = trustedDispatcher(settings);
    this.guarded = guardedDispatcher(settings, new AddressGuard(new AddressPolicy(settings), resolver));
    this.trustedFetch = fetchThrough(this.trusted);
    this.guardedFetch = fetchThrough(this.guarded);
  }

  /** One request to an address that the operator set. */
  exchange(request: OutboundRequest): Promise<OutboundResponse> {
    return exchange(this.trusted, request, this.reserve);
  }

  /** A guarded GET that follows redirects and decompresses, within one deadline and one size. */
  fetchPage(url: URL, request: PageRequest): Promise<FetchedPage> {
    return fetchPage(this.guarded, url, request, this.reserve);
  }

  /** The same pools, for work whose large answers are counted against a budget. */
  reserving(reserve: Reserve): Egress {
    return Object.assign(Object.create(this) as Egress, { reserve });
  }

  /**
   * The same pools, closed to users' URLs at any origin for which `refusalOf` gives an error. A request there, after a
   * redirect too, fails with `forbidden_address` and that error as its cause, before any lookup.
   */
  narrowedBy(refusalOf: (origin: string) => Error | undefined): Egress {
    const guarded = this.guarded.compose((dispatch) => (options, handler) => {
      const cause = refusalOf(String(options.origin));
      if (!cause) return dispatch(options, handler);
      const error = new EgressError('forbidden_address', cause.message, { cause });
      handler.onResponseError?.(undefined as never, error);
      return true;
    });
    return Object.assign(Object.create(this) as Egress, { guarded, guardedFetch: fetchThrough(guarded) });
  }

  /** Nest calls this on the one that a service provides. */
  onApplicationShutdown(): Promise<void> {
    return this.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.destroy(), this.guarded.destroy()]);
  }
}
