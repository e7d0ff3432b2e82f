import { type ArgsOf, type RawWebResearch, webResearch } from '@toolbooth/catalog';
import { z } from 'zod';
import type { JobContext, JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { failedJob, running, unknownJob } from '../shared/job-statuses.js';
import { maybeText } from '../shared/reply-fields.js';
import { onStatus } from '../shared/web-answers.js';
import { joinKnown, toDomainFields } from '../shared/web-requests.js';
import { defineJobAdapter, type Prices } from './prices.js';
import { citation } from './wire.js';

const POLL_AFTER_MS = 2000;
const PROCESSORS = { standard: 'pro', deep: 'ultra' };
const MAX_TASK_CHARS = 25_000;
const MAX_POLICY_DOMAINS = 200;
const RESULT_WAIT_SECONDS = 20;
const ENDED_SHORT = ['failed', 'cancelled', 'action_required'];

const runReply = z.object({ run_id: z.string().min(1), status: z.string() });

const resultReply = z.object({
  output: z.object({
    content: z.unknown(),
    basis: z
      .array(z.object({ field: maybeText, reasoning: maybeText, citations: z.array(citation).nullish() }))
      .nullish(),
  }),
});

type Args = ArgsOf<typeof webResearch>;
type Context = JobContext<Prices>;
type Status = JobStatus<RawWebResearch, string>;

function taskOf({ query, depth, output_schema }: Args): object {
  return {
    processor: PROCESSORS[depth],
    input: query,
    task_spec: {
      output_schema: output_schema ? { type: 'json', json_schema: output_schema } : { type: 'text' },
    },
  };
}

async function collect(path: string, args: Args, { http, prices, note }: Context): Promise<Status> {
  const costNanoUsd = prices[`${args.depth}_research`];
  const result = await http
    .get(`${path}/result`, { query: { timeout: RESULT_WAIT_SECONDS }, reply: resultReply })
    .catch(onStatus(404));
  if (result instanceof ProviderFailure) return unknownJob();
  const { content, basis } = result.output;
  if (!content) return failedJob('The research ended without a report.', costNanoUsd);

  const citations = basis?.flatMap((field) => field.citations ?? []) ?? [];
  if (typeof content === 'string')
    return { status: 'completed', raw: { report: content, citations }, costNanoUsd };
  note('This provider writes either a report or data, so the report is its reasoning for each field.');
  const report = basis
    ?.map(({ field, reasoning }) => joinKnown([field && `## ${field}`, reasoning], '\n\n'))
    .join('\n\n');
  return { status: 'completed', raw: { report, citations, data: content }, costNanoUsd };
}

/** It has no `cancel`: a run cannot be stopped, and is billed in full. */
export const research = defineJobAdapter<Args, RawWebResearch, string>(webResearch, {
  maxFilterDomains: MAX_POLICY_DOMAINS,
  supports: (args) => JSON.stringify(taskOf(args)).length <= MAX_TASK_CHARS,
  quote: ({ depth }, list) => ({ priceNanoUsd: list[`${depth}_research`] }),
  async start(args, { http, domainFilter }) {
    const json = { ...taskOf(args), source_policy: domainFilter ? toDomainFields(domainFilter) : undefined };
    const { run_id } = await http.post('/v1/tasks/runs', { json, reply: runReply });
    return running(`/v1/tasks/runs/${encodeURIComponent(run_id)}`, POLL_AFTER_MS);
  },
  async poll(path, args, context) {
    const run = await context.http.get(path, { reply: runReply }).catch(onStatus(404));
    if (run instanceof ProviderFailure) return unknownJob();
    if (run.status === 'completed') return collect(path, args, context);
    if (ENDED_SHORT.includes(run.status)) return failedJob('The research failed.');
    return running(path, POLL_AFTER_MS);
  },
});
