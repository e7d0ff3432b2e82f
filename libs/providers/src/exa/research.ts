import { type ArgsOf, type RawWebResearch, webResearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { JobStatus } from '../core/adapter.js';
import { ProviderFailure } from '../core/provider-failure.js';
import { failedJob, running, unknownJob } from '../shared/job-statuses.js';
import { maybeText } from '../shared/reply-fields.js';
import { onStatus } from '../shared/web-answers.js';
import { defineJobAdapter, type Prices } from './prices.js';
import { citation, priced, reportedCost } from './wire.js';

const POLL_AFTER_MS = 2000;
/** Exa's default effort is metered, up to $5 a run. These have fixed prices. */
const EFFORTS = { standard: 'medium', deep: 'high' };

const runReply = priced.extend({
  id: z.string().min(1),
  status: z.string(),
  stopReason: maybeText,
  output: z
    .object({
      text: maybeText,
      structured: z.unknown().optional(),
      grounding: z.array(z.object({ citations: z.array(citation).nullish() })).nullish(),
    })
    .nullish(),
});

type Args = ArgsOf<typeof webResearch>;

function priceOf({ depth }: Args, list: Prices): NanoUsd {
  return list[`${depth}_research`];
}

function statusOf(
  run: z.infer<typeof runReply> | ProviderFailure,
  args: Args,
  context: { prices: Prices; note: (text: string) => void },
): JobStatus<RawWebResearch, string> {
  if (run instanceof ProviderFailure) return unknownJob();
  const costNanoUsd = reportedCost(run) ?? priceOf(args, context.prices);
  if (run.status === 'cancelled') return { status: 'cancelled', costNanoUsd };
  if (run.status === 'failed') return failedJob('The research failed.', costNanoUsd);
  if (run.status !== 'completed') return running(run.id, POLL_AFTER_MS);

  const { text, structured, grounding } = run.output ?? {};
  if (!text && !structured) return failedJob('The research ended without a report.', costNanoUsd);
  if (run.stopReason?.endsWith('_reached'))
    context.note("The research reached one of the provider's limits, and may be incomplete.");
  const citations = grounding?.flatMap((field) => field.citations ?? []) ?? [];
  return { status: 'completed', raw: { report: text, citations, data: structured }, costNanoUsd };
}

export const research = defineJobAdapter<Args, RawWebResearch, string>(webResearch, {
  features: ['can be cancelled'],
  quote: (args, list) => ({ priceNanoUsd: priceOf(args, list) }),
  async start(args, context) {
    const json = { query: args.query, effort: EFFORTS[args.depth], outputSchema: args.output_schema };
    return statusOf(await context.http.post('/agent/runs', { json, reply: runReply }), args, context);
  },
  async poll(id, args, context) {
    const run = context.http.get(`/agent/runs/${encodeURIComponent(id)}`, { reply: runReply });
    return statusOf(await run.catch(onStatus(404)), args, context);
  },
  async cancel(id, args, context) {
    const run = context.http.post(`/agent/runs/${encodeURIComponent(id)}/cancel`, { reply: runReply });
    return statusOf(await run.catch(onStatus(404)), args, context);
  },
});
