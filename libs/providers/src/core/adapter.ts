import type { ToolDefinition } from '@toolbooth/catalog';
import type { DomainFilter, JobProgress, NanoUsd, CallLabels, Spender } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import type { ProviderFailure } from './provider-failure.js';
import type { ProviderHttp } from './provider-http.js';

/** A provider's unit prices by name, such as `{credit: usd('0.008')}`. The operator can override each. */
export type PriceList = Record<string, NanoUsd>;

/** What a call will cost on one route, before it is made. */
export interface Quote {
  /** The list price of the call as asked; for a metered call, its maximum. */
  priceNanoUsd: NanoUsd;
  /** Set if the adapter can bound the request to a cap below the price: the minimum that it needs. */
  minNanoUsd?: NanoUsd;
}

export interface AttemptCaller {
  spender: Spender;
  labels?: CallLabels;
  /** Set if the call acts on this person's own account. */
  personId?: string;
}

export interface AttemptContext<Prices extends PriceList = PriceList> {
  http: ProviderHttp;
  /** The route's credential, for an adapter that does not speak through `http`. */
  key?: string;
  /** Tells projects apart, for an adapter that keeps connections with state. */
  tenant?: string;
  /** For a source that is told who calls, or acts on their account. */
  caller?: AttemptCaller;
  /** For URLs that users give. */
  egress: Egress;
  /** The caller's domain rules, for an adapter with `maxFilterDomains`. */
  domainFilter?: DomainFilter | null;
  prices: Prices;
  /** What the operator gave for the provider's own `settings`, by variable name. */
  settings?: Partial<Record<string, string>>;
  /** The most that this attempt may cost. It is never below the quote's minimum. */
  capNanoUsd: NanoUsd;
  generationId: string;
  /** In epoch milliseconds. `http` keeps to it by itself. */
  deadline: number;
  signal?: AbortSignal;
  /** Tells the caller that an argument was handled differently, or that the request was reduced. */
  note: (text: string) => void;
  /** Set while someone follows the call, as they do a job. */
  onProgress?: (progress: JobProgress) => void;
}

export interface JobContext<Prices extends PriceList = PriceList> extends AttemptContext<Prices> {
  /** Keeps a file for as long as the job's result, and gives its unguessable URL. */
  storeFile: (bytes: Uint8Array, mediaType: string) => Promise<string>;
}

export interface AdapterResult<Raw> {
  raw: Raw;
  /** What the provider reports, else its list price. */
  costNanoUsd: NanoUsd;
}

/** Where a provider's job stands. `Handle` is JSON that lets any replica carry on with it. */
export type JobStatus<Raw, Handle> =
  | { status: 'running'; handle: Handle; pollAfterMs: number; progress?: JobProgress }
  | ({ status: 'completed' } & AdapterResult<Raw>)
  /** `costNanoUsd` is what the caller still pays, such as a browser's steps. Any loss is in the failure. */
  | { status: 'failed'; failure: ProviderFailure | 'step_limit_reached'; costNanoUsd: NanoUsd }
  /** `providerCostNanoUsd` is set where the provider may bill more than the caller pays. The rest is a loss. */
  | { status: 'cancelled'; costNanoUsd: NanoUsd; providerCostNanoUsd?: NanoUsd };

interface AdapterBase<Args, Prices extends PriceList> {
  /** A few words for comparing providers, such as `news` or `pdf`. */
  features?: string[];
  /** A call that it can serve, where it cannot serve the tool's own example. */
  example?: Record<string, unknown>;
  /** False skips this route for the call, as for a category that the provider lacks. */
  supports?(args: Args): boolean;
  /** Which of the tool's `providerOptions` it passes on. */
  options?: string[];
  /** Set if it keeps its provider to `domainFilter`: the most domains that it can pass on. */
  maxFilterDomains?: number;
  quote(args: Args, prices: Prices): Quote;
}

export interface CallMethods<Args, Raw, Prices extends PriceList> extends AdapterBase<Args, Prices> {
  run(args: Args, context: AttemptContext<Prices>): Promise<AdapterResult<Raw>>;
}

export interface JobMethods<Args, Raw, Handle, Prices extends PriceList> extends AdapterBase<Args, Prices> {
  /** Set if starting twice under one generation id neither runs nor bills twice. */
  safeToRestart?: true;
  /** For an adapter with `poll` whose start can take longer than an ordinary request. */
  startTimeoutMs?: number;
  /** A provider that blocks until it is done ends the job here, and needs no `poll` or `cancel`. */
  start(args: Args, context: JobContext<Prices>): Promise<JobStatus<Raw, Handle>>;
  /** A thrown failure is retried later; a returned one ends the job. */
  poll?(handle: Handle, args: Args, context: JobContext<Prices>): Promise<JobStatus<Raw, Handle>>;
  /** Stops the job and says what it still costs. While it answers `running`, it is called again. */
  cancel?(handle: Handle, args: Args, context: JobContext<Prices>): Promise<JobStatus<Raw, Handle>>;
}

/** What `defineAdapter` and `defineJobAdapter` add to an adapter's own methods. */
interface DefinedAdapter {
  tool: ToolDefinition;
  /** The tool's `providerOptions` that it does not take. */
  ignoredArguments?: string[];
  /** False if the call sets one of them. Such a route goes after the others. */
  honorsOptions?(args: unknown): boolean;
}

export interface CallAdapter extends DefinedAdapter, CallMethods<unknown, unknown, PriceList> {
  kind: 'call';
}

export interface JobAdapter extends DefinedAdapter, JobMethods<unknown, unknown, unknown, PriceList> {
  kind: 'job';
}

/** Translates one tool for one provider and reports its cost. Fallback, cutting and billing live elsewhere. */
export type Adapter = CallAdapter | JobAdapter;
