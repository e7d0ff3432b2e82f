import { hash } from 'node:crypto';
import {
  type CallAnswer,
  type ErrorCode,
  formatUsd,
  type Job,
  newGenerationId,
  textOf,
  ToolboothError,
} from '@toolbooth/contracts';
import type { CallRequest } from '@toolbooth/gateway';
import { maxCharsPerPage, type Page, type ToolResults } from './tool-results.js';
import type { Translation } from './translation.js';

/** Failures that are about one page. Any other would meet every page, so it is the request's. */
const pageFailures: ErrorCode[] = [
  'invalid_tool_arguments',
  'domain_not_allowed',
  'target_unavailable',
  'route_failed',
  'upstream_timeout',
];

type PageOutcome =
  { url: string; page: Page; error?: undefined } | { url: string; page?: undefined; error: ToolboothError };

/** The tool calls that one request makes. Each is billed and recorded by itself. */
export class RequestCalls {
  /** The generation id of the first call. */
  id: string;
  readonly notes = new Set<string>();
  private readonly startedAt = Date.now();
  private started = 0;
  private chargedNanoUsd = 0n;

  constructor(
    readonly publicUrl: string,
    private readonly first: Omit<CallRequest, 'tool' | 'arguments'>,
    private readonly fieldNames: Translation['fieldNames'],
    private readonly send: (call: CallRequest) => Promise<CallAnswer>,
  ) {
    this.id = first.generationId;
  }

  get chargedUsd(): number {
    return Number(formatUsd(this.chargedNanoUsd));
  }

  get elapsedSeconds(): number {
    return (Date.now() - this.startedAt) / 1000;
  }

  async call<Tool extends keyof ToolResults>(tool: Tool, toolArguments: object): Promise<ToolResults[Tool]> {
    const answer = await this.run(tool, toolArguments);
    if (answer.kind !== 'result') throw new Error(`${tool} answered with a job`);
    const result = JSON.parse(textOf(answer.resultJson)) as ToolResults[Tool] & { notes?: string[] };
    this.chargedNanoUsd += answer.usage.chargedNanoUsd;
    for (const note of result.notes ?? []) this.notes.add(note);
    return result;
  }

  /** For a call after one that was charged: the request must then succeed, so a failure becomes a note. */
  callFurther<Tool extends keyof ToolResults>(
    tool: Tool,
    toolArguments: object,
  ): Promise<ToolResults[Tool] | undefined> {
    return this.call(tool, toolArguments).catch((error: unknown) => {
      if (!(error instanceof ToolboothError)) throw error;
      this.notes.add(`${tool} failed: ${error.message}`);
      return undefined;
    });
  }

  async startJob(tool: keyof ToolResults, toolArguments: object): Promise<Job> {
    const answer = await this.run(tool, toolArguments);
    if (answer.kind !== 'job') throw new Error(`${tool} answered without a job`);
    return answer.job;
  }

  /** One call for each page. It rejects only if the request has no result at all, and no page is to blame. */
  async scrapeEach(
    urls: string[],
    { format, maxChars }: { format?: unknown; maxChars?: number },
  ): Promise<PageOutcome[]> {
    const isFurther = this.started > 0;
    const max_chars = Math.min(maxChars ?? Infinity, maxCharsPerPage(urls.length));
    const outcomes = await Promise.all(
      urls.map(async (url): Promise<PageOutcome> => {
        try {
          return { url, page: await this.call('web_scrape', { url, format, max_chars }) };
        } catch (error) {
          if (error instanceof ToolboothError) return { url, error };
          throw error;
        }
      }),
    );
    const refusal = outcomes.find(({ error }) => error && !pageFailures.includes(error.code))?.error;
    if (refusal && !isFurther && outcomes.every(({ error }) => error)) throw refusal;
    return outcomes;
  }

  private async run(tool: string, toolArguments: object): Promise<CallAnswer> {
    const index = this.started++;
    const call = { ...this.first, tool, arguments: toolArguments };
    if (index > 0) {
      call.generationId = newGenerationId();
      call.idempotencyKey &&= `${hash('sha256', call.idempotencyKey)}:${index}`;
    }
    try {
      const answer = await this.send(call);
      if (index === 0) this.id = answer.kind === 'job' ? answer.job.id : answer.generationId;
      return answer;
    } catch (error) {
      throw error instanceof ToolboothError ? this.withCallersNames(error) : error;
    }
  }

  /** The router says `arguments.max_results` of what the caller wrote as `numResults`. */
  private withCallersNames(error: ToolboothError): ToolboothError {
    if (error.code !== 'invalid_tool_arguments') return error;
    const message = error.message.replace(
      /\barguments\.(\w+)/,
      (_, name: string) => this.fieldNames[name] ?? name,
    );
    return new ToolboothError(error.code, message);
  }
}
