import { ToolboothError } from './error.js';
import { readTokenFile } from './token-file.js';
import { type ApiRequest, type Connection, send } from './transport.js';
import type {
  Answer,
  ArgumentsOf,
  ChildKey,
  ChildKeyOptions,
  Credits,
  FunctionDefinitions,
  Job,
  KeyInfo,
  Routing,
  Tool,
  ToolName,
} from './types.js';

export const DEFAULT_URL = 'http://127.0.0.1:8080';
const MAX_WAIT_SECONDS = 50;

/** A browser or an edge runtime has no `process`. */
const environment = typeof process === 'undefined' ? {} : process.env;

export interface ToolboothOptions {
  /** Default: `TOOLBOOTH_API_URL`, else a local `toolbooth up`. */
  url?: string;
  /** Default: `TOOLBOOTH_API_KEY`. A function is asked before each request. */
  apiKey?: Connection['apiKey'];
  /** In place of a key: a file with a trusted JWT, such as a pod's projected token. Default: `TOOLBOOTH_TOKEN_FILE`. */
  tokenFile?: string;
  /** How often a request is repeated after a lost connection or a temporary refusal. Default: 4. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface WaitOptions {
  /** Stops the waiting. A job goes on until it is cancelled. */
  signal?: AbortSignal;
  onProgress?: (job: Job) => void;
  /** Called once if the call waits for a person. Default: a line on the console. */
  onAwaitingApproval?: (job: Job) => void;
}

export interface CallOptions extends WaitOptions {
  provider?: Routing;
  cache?: { max_age: number };
  /** Runs any tool as a job, which may take longer than a call. */
  asJob?: boolean;
  /** Default: a new one for each call, which is what makes its retries safe. */
  idempotencyKey?: string;
  /** The call's source in Activity. */
  title?: string;
  /** Whom the call is made for, in your own terms. It and `tags` filter activity and group usage. */
  user?: string;
  tags?: string[];
}

export class Toolbooth {
  private readonly connection: Connection;

  constructor({
    url = environment.TOOLBOOTH_API_URL,
    tokenFile,
    apiKey = defaultCredential(tokenFile),
    retries = 4,
    fetch = globalThis.fetch,
  }: ToolboothOptions = {}) {
    if (!apiKey)
      throw new ToolboothError({
        code: 'missing_api_key',
        message: 'Give apiKey, or set TOOLBOOTH_API_KEY or TOOLBOOTH_TOKEN_FILE.',
      });
    this.connection = { url: toOrigin(url || DEFAULT_URL), apiKey, retries, fetch };
  }

  /** A tool's result. For a job, it waits for the end. */
  async call<Name extends ToolName>(
    tool: Name,
    args: ArgumentsOf<Name>,
    options: CallOptions = {},
  ): Promise<Answer<Name>> {
    const answer = await this.start(tool, args, options);
    return 'status' in answer ? this.wait<Name>(answer.id, options) : answer;
  }

  /** Like `call`, but a job is answered as soon as it has begun. */
  start<Name extends ToolName>(
    tool: Name,
    args: ArgumentsOf<Name>,
    options: CallOptions = {},
  ): Promise<Answer<Name> | Job<Name>> {
    const { provider, cache, user, tags, title, signal } = options;
    const idempotencyKey =
      options.idempotencyKey ?? (this.connection.retries > 0 ? crypto.randomUUID() : undefined);
    return this.send({
      method: 'POST',
      path: `/v1/tools/${encodeURIComponent(tool)}`,
      headers: {
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
        ...(options.asJob && { prefer: 'respond-async' }),
        ...(title && { 'x-title': toHeaderValue(title) }),
      },
      body: { arguments: args, provider, cache, user, tags },
      signal,
    });
  }

  /** A job's result. It rejects if the job fails or is cancelled. */
  async wait<Name extends ToolName = ToolName>(
    id: string,
    { signal, onProgress, onAwaitingApproval = warnOfApproval }: WaitOptions = {},
  ): Promise<Answer<Name>> {
    // The first look is short, so that a wait for approval is told at once.
    for (let isFirst = true; ; isFirst = false) {
      const headers = { prefer: `wait=${isFirst || onProgress ? 1 : MAX_WAIT_SECONDS}` };
      const job = await this.send<Job<Name>>({ path: jobPath(id), headers, signal });
      if (job.status === 'completed') return job as Answer<Name>;
      if (job.status !== 'running')
        throw new ToolboothError(job.error ?? { code: 'job_cancelled', message: 'The job was cancelled.' }, {
          generationId: id,
        });
      if (isFirst && job.progress?.stage === 'awaiting_approval') onAwaitingApproval(job);
      onProgress?.(job);
    }
  }

  job(id: string): Promise<Job> {
    return this.send({ path: jobPath(id) });
  }

  cancel(id: string): Promise<Job> {
    return this.send({ method: 'DELETE', path: jobPath(id) });
  }

  /** One page of the project's jobs, newest first. */
  jobs({
    status = '',
    limit = '',
    cursor = '',
  }: { status?: Job['status'] | ''; limit?: number | string; cursor?: string } = {}): Promise<{
    data: Job[];
    next_cursor: string | null;
  }> {
    const filters = Object.entries({ status, limit: String(limit), cursor }).filter(
      ([, value]) => value !== '',
    );
    return this.send({ path: `/v1/tools/jobs?${new URLSearchParams(filters).toString()}` });
  }

  tools(): Promise<Tool[]> {
    return this.data({ path: '/v1/tools' });
  }

  /** The tools as a model's API takes them. Pass the name and arguments that it chooses to `call`. */
  functions<Format extends keyof FunctionDefinitions>(
    format: Format,
  ): Promise<FunctionDefinitions[Format][]> {
    return this.data({ path: `/v1/tools?format=${format}` });
  }

  credits(): Promise<Credits> {
    return this.data({ path: '/v1/credits' });
  }

  key(): Promise<KeyInfo> {
    return this.data({ path: '/v1/key' });
  }

  /** A client with a budget of its own, for one run: `await toolbooth.child({ limit: 0.5 })`. */
  async child(options?: ChildKeyOptions): Promise<Toolbooth> {
    return new Toolbooth({ ...this.connection, apiKey: (await this.createChildKey(options)).key });
  }

  /** The same as a key, to hand to another process or an MCP client. */
  createChildKey(options: ChildKeyOptions = {}): Promise<ChildKey> {
    // A repeat after a lost answer leaves a key that nobody holds, which expires.
    return this.data({ method: 'POST', path: '/v1/key/children', body: options });
  }

  private async data<Data>(request: ApiRequest): Promise<Data> {
    return (await this.send<{ data: Data }>(request)).data;
  }

  private send<Body>(request: ApiRequest): Promise<Body> {
    return send(this.connection, request);
  }
}

function defaultCredential(tokenFile: string | undefined): Connection['apiKey'] | undefined {
  const key = environment.TOOLBOOTH_API_KEY?.trim();
  if (key && !tokenFile) return key;
  const path = tokenFile ?? environment.TOOLBOOTH_TOKEN_FILE;
  return path ? () => readTokenFile(path) : undefined;
}

function warnOfApproval({ id, tool }: Job): void {
  console.warn(`Waiting for an admin to approve this ${tool} call (${id}).`);
}

/** An address as people paste it: with no scheme, or with the path of the API or the MCP server. */
export function toOrigin(written: string): string {
  const address = written.trim();
  const scheme = /^(localhost|127\.|\[::1\])/.test(address) ? 'http' : 'https';
  const url = URL.parse(address.includes('://') ? address : `${scheme}://${address}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ToolboothError({
      code: 'invalid_request',
      message: `"${written}" is not an http or https address.`,
    });
  return url.origin;
}

/** `fetch` sends one byte for each character, and the server reads UTF-8. */
function toHeaderValue(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

function jobPath(id: string): string {
  return `/v1/tools/jobs/${encodeURIComponent(id)}`;
}
