import { expect, it } from '@jest/globals';
import { usd } from '@toolbooth/contracts';
import type { Tuning } from '@toolbooth/sandbox';
import type { Provider } from '../core/provider.js';
import type { FailureKind, ProviderFailure } from '../core/provider-failure.js';
import { replay } from './replay.js';
import { adapterOf, runAdapter, type RunOptions } from './run-adapter.js';
import { useSandbox } from './use-sandbox.js';

/** One call, and what must come of it. Amounts are in dollars, and objects are matched in part. */
export interface Scenario extends Omit<RunOptions, 'capNanoUsd'> {
  /** The provider's first tool, unless given. */
  tool?: string;
  /** The tool's example, unless given. */
  input?: object;
  cap?: string;
  /** Answers for what the simulator cannot be made to say. Without them, the simulator answers. */
  replies?: unknown[];
  tuning?: Tuning;

  /** Every request, in order. */
  sent?: Record<string, unknown>[];
  result?: Record<string, unknown>;
  note?: RegExp;
  ends?: FailureKind | 'step_limit_reached' | 'cancelled';
  cost?: string;
  /** What the provider billed for a failure. */
  lost?: string;
  details?: Record<string, unknown>;
}

/** Matches a list of this length. */
export const rows = (length: number) => Array.from({ length }, () => ({}));

/** Declares one test for each scenario, named by its key. */
export function checkScenarios(provider: Provider, scenarios: Record<string, Scenario>) {
  const sandbox = useSandbox();

  async function run({
    tool = provider.adapters[0]?.tool.name ?? '',
    input,
    cap,
    replies,
    tuning,
    ...rest
  }: Scenario) {
    const adapter = adapterOf(provider, tool);
    const args = input ?? adapter.example ?? adapter.tool.example;
    const options = { ...rest, capNanoUsd: cap === undefined ? undefined : usd(cap) };
    if (replies) return replay(provider, tool, args, replies, options);
    sandbox().tune(tuning ?? {});
    const outcome = await runAdapter(provider, tool, args, sandbox().baseUrl(provider.id), options);
    return { ...outcome, requests: sandbox().requests(provider.id) };
  }

  it.each(Object.entries(scenarios))('%s', async (_name, scenario) => {
    const { sent, result, note, ends = 'completed', cost, lost, details } = scenario;

    const outcome = await run(scenario);

    const failure = outcome.failure as ProviderFailure | undefined;
    expect(failure?.kind ?? failure ?? outcome.status).toBe(ends);
    if (sent) expect(outcome.requests).toMatchObject(sent);
    if (result) expect(outcome.result).toMatchObject(result);
    if (note) expect(outcome.notes).toContainEqual(expect.stringMatching(note));
    if (cost) expect(outcome.costNanoUsd).toBe(usd(cost));
    if (lost) expect(failure?.details.costNanoUsd ?? 0n).toBe(usd(lost));
    if (details) expect(failure?.details).toMatchObject(details);
  });
}
