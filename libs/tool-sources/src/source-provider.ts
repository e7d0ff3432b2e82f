import type { NanoUsd } from '@toolbooth/contracts';
import { type Adapter, type AttemptContext, type Provider, ProviderFailure } from '@toolbooth/providers';
import { type Credential, type CredentialSettings, SourceCredentials } from './credentials.js';
import { withDeadline } from './http/send.js';
import type { Json } from './json.js';
import { type FoundTool, type SourceAddress, toText } from './listing.js';
import { callTool } from './mcp/call-tool.js';
import { isListRequest, readResourceOrPrompt, withPrefixedLinks } from './mcp/resources-and-prompts.js';
import type { McpSessions, Requester } from './mcp/sessions.js';
import { callOperation } from './openapi/call-operation.js';
import { Redactor } from './secrets.js';
import { defineSourceTool } from './source-tool.js';

const MAX_QUOTE_LENGTH = 20_000;

export interface ExposedTool {
  /** In the catalog. */
  name: string;
  found: FoundTool;
  priceNanoUsd: NanoUsd;
}

export interface Source extends SourceAddress, CredentialSettings {
  id: string;
  tools: ExposedTool[];
}

/** A source as a provider like any other, with the operator's key to it if there is one. */
export function toProvider(
  source: Source,
  sessions: McpSessions,
): { provider: Provider; operatorKey: string | undefined } {
  const caller = new SourceCaller(source, sessions);
  const { credentials } = caller;
  const toAdapter = ({ name, found, priceNanoUsd }: ExposedTool): Adapter => {
    const priceOf = (args: unknown): NanoUsd => (isListRequest(found, args as Json) ? 0n : priceNanoUsd);
    return {
      kind: 'call',
      tool: defineSourceTool(source.id, name, found, source.auth?.type === 'oauth'),
      quote: (args) => ({ priceNanoUsd: priceOf(args) }),
      run: async (args, context) => ({
        raw: await caller.call(found, args as Json, context),
        costNanoUsd: priceOf(args),
      }),
    };
  };
  const provider: Provider = {
    id: source.id,
    description: 'A tool source of this installation.',
    baseUrl: new URL(source.url).origin,
    ...(credentials.keyHeader !== null && {
      authorize: (key) => ({ headers: credentials.headersFor({ key }) }),
    }),
    prices: {},
    adapters: source.tools.map(toAdapter),
  };
  return { provider, operatorKey: credentials.operatorKey };
}

/** Calls one source's tools with the route's credential, and keeps its secrets out of what comes back. */
class SourceCaller {
  readonly credentials: SourceCredentials;
  private readonly addresses: (string | null)[];
  private readonly redactor: Redactor;
  private readonly servesResources: boolean;

  constructor(
    private readonly source: Source,
    private readonly sessions: McpSessions,
  ) {
    this.credentials = new SourceCredentials(source);
    this.addresses = [source.url, source.baseUrl];
    this.redactor = Redactor.forResults(this.addresses);
    this.servesResources = source.tools.some(({ found }) => found.serves === 'resources');
  }

  async call(tool: FoundTool, args: Json, context: AttemptContext): Promise<unknown> {
    const sent = new Set<string>();
    try {
      const result = await withDeadline(context, (signal) =>
        this.send(tool, args, sent, { ...context, signal }),
      );
      return this.redactor.json(result);
    } catch (error) {
      if (error instanceof ProviderFailure && error.details.toolMessage) {
        // Cut afterwards, or the start of a secret could be left.
        const words = Redactor.forErrors(this.addresses, [...sent]).text(error.details.toolMessage);
        error.details.toolMessage = toText(words, MAX_QUOTE_LENGTH);
      }
      throw error;
    }
  }

  /** `sent` gains the value of every credential header. They are made for each request, since a task can outlast a token. */
  private async send(
    tool: FoundTool,
    args: Json,
    sent: Set<string>,
    context: AttemptContext & { signal: AbortSignal },
  ): Promise<object> {
    const { id, url, baseUrl } = this.source;
    const withCredential = <Result>(request: (credential: Credential) => Promise<Result>): Promise<Result> =>
      this.credentials.send(context, (credential) => {
        for (const value of Object.values(credential.headers)) sent.add(value);
        return request(credential);
      });
    const { operation } = tool;
    if (operation)
      return withCredential(({ headers }) => callOperation(operation, args, { baseUrl, headers }, context));

    const request: Requester = (...message) =>
      withCredential(({ headers, owner }) => {
        const target = { owner: JSON.stringify([id, url, ...owner]), url: new URL(url), headers };
        return this.sessions.request(target, context, ...message);
      });
    const result = await (tool.serves
      ? readResourceOrPrompt(request, id, tool.serves, args)
      : callTool(request, tool, args));
    return this.servesResources ? withPrefixedLinks(id, result) : result;
  }
}
