import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { isRecord, type Job, ToolboothError } from '@toolbooth/contracts';
import { Jobs, toJobBody } from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import type { Exchange } from '../protocol/exchange.js';
import { Pages } from '../results/pages.js';
import { Results, textResult } from '../results/results.js';
import type { McpSettings } from '../settings.js';

const jobId = { type: 'string', description: 'The id that the long-running tool returned.' };

export const jobToolDefinitions: Tool[] = [
  {
    name: 'job_status',
    title: 'Job status',
    description:
      'Get the result of a long-running tool by its job_id, waiting a little if it is still running. With a cursor, read the next page of any result that was cut. Free.',
    inputSchema: {
      type: 'object',
      properties: {
        job_id: jobId,
        cursor: { type: 'string', description: 'The next_cursor of a result that was cut.' },
      },
    },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  {
    name: 'job_cancel',
    title: 'Cancel a job',
    description: 'Stop a running job. Cancelling is free, but work already done may still be charged.',
    inputSchema: { type: 'object', properties: { job_id: jobId }, required: ['job_id'] },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  },
];

/** Jobs for clients without tasks, which is most of them. */
@Injectable()
export class JobTools {
  constructor(
    private readonly jobs: Jobs,
    private readonly pages: Pages,
    private readonly results: Results,
    @Inject(SETTINGS) private readonly settings: McpSettings,
  ) {}

  has(name: string): boolean {
    return jobToolDefinitions.some((tool) => tool.name === name);
  }

  async call(exchange: Exchange, name: string, args: unknown): Promise<CallToolResult> {
    const written = isRecord(args) ? args : {};
    const { spender, response } = exchange;
    const cursor = textOf(written.cursor ?? written.next_cursor);
    if (name === 'job_status' && cursor) return textResult(await this.pages.read(spender, cursor));

    const id = textOf(written.job_id ?? written.jobId ?? written.id);
    if (!id) {
      const message = `${name} needs job_id: the id that the long-running tool returned.`;
      throw new ToolboothError('invalid_tool_arguments', message, { param: 'arguments.job_id' });
    }
    if (name === 'job_status') return this.waitFor(exchange, await this.jobs.get(spender, id));
    return textResult(
      JSON.stringify({ job_id: id, ...toJobBody(await this.jobs.cancel(spender, id, response)) }),
    );
  }

  /** The job's result if it ends soon, else the job with word of how to follow it. */
  async waitFor(exchange: Exchange, job: Job): Promise<CallToolResult> {
    const waitMs = this.settings.TOOLBOOTH_MCP_JOB_WAIT_SECONDS * 1000;
    return this.results.ofJob(
      exchange,
      await this.jobs.waitFor(exchange.spender, job, waitMs, exchange.response),
    );
  }
}

function textOf(written: unknown): string {
  return typeof written === 'string' ? written.trim() : '';
}
