import { cpuMicroseconds, memoryKb } from '@toolbooth/e2e';
import { type Call, closedLoad, type Load, median, percentile } from './load.js';
import type { ProviderTuning } from './programs/instant-provider.js';
import { printTable } from './report.js';
import { SMALL, type Stage, type Target } from './stage.js';

export interface Scenario {
  name: string;
  target: Target;
  call: Call;
  callers?: number;
  tuning?: ProviderTuning;
  /** Set for one that the ledger does not record, such as a list. */
  isFree?: boolean;
  /** In place of a closed loop. */
  drive?: (seconds: number) => Promise<Load>;
}

export interface Figures {
  perSecond: number;
  cpuUs: number;
  p50Ms: number;
  p99Ms: number;
  memoryMb: number;
}

export interface Plan {
  rounds?: number;
  seconds?: number;
  warmUpSeconds?: number;
}

/** One round. It fails unless every call was a success and was billed. */
export async function measure(stage: Stage, scenario: Scenario, seconds: number): Promise<Figures> {
  const { name, target, call, callers = 64, tuning = SMALL, isFree, drive } = scenario;
  await stage.tune(tuning);
  // The first call fills the provider's memory of its answer. The next ones make up for the
  // connections, heap and compiled code that a program gives up while it is idle.
  await call(0);
  await closedLoad(call, callers, seconds);
  const billedBefore = await target.billed?.();
  const cpuBefore = cpuMicroseconds(target.pid);
  const load = await (drive ? drive(seconds) : closedLoad(call, callers, seconds));
  const cpuUs = cpuMicroseconds(target.pid) - cpuBefore;
  const calls = load.latenciesMs.length;
  if (load.failures > 0) throw new Error(`${name}: ${load.failures} calls failed`);
  const billed = ((await target.billed?.()) ?? 0) - (billedBefore ?? 0);
  if (target.billed && billed !== (isFree ? 0 : calls))
    throw new Error(`${name}: ${calls} calls were answered and ${billed} billed`);
  return {
    perSecond: calls / load.seconds,
    cpuUs: cpuUs / calls,
    p50Ms: percentile(load.latenciesMs, 0.5),
    p99Ms: percentile(load.latenciesMs, 0.99),
    memoryMb: memoryKb(target.pid) / 1024,
  };
}

/** Runs scenarios in alternating rounds, so that a noisy minute touches all alike, and gives their medians. */
export async function alternate(
  stage: Stage,
  scenarios: Scenario[],
  { rounds = 3, seconds = 2, warmUpSeconds = seconds }: Plan = {},
): Promise<Figures[]> {
  for (const scenario of scenarios) await measure(stage, scenario, warmUpSeconds);
  const results = scenarios.map((): Figures[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, scenario] of scenarios.entries())
      results[index]?.push(await measure(stage, scenario, seconds));
  }
  return results.map((all) => {
    const of = (field: keyof Figures): number => median(all.map((each) => each[field]));
    return {
      perSecond: of('perSecond'),
      cpuUs: of('cpuUs'),
      p50Ms: of('p50Ms'),
      p99Ms: of('p99Ms'),
      memoryMb: of('memoryMb'),
    };
  });
}

/** Prints each scenario beside the first. */
export async function compare(
  stage: Stage,
  title: string,
  scenarios: Scenario[],
  plan?: Plan,
): Promise<Figures[]> {
  const figures = await alternate(stage, scenarios, plan);
  const first = figures[0]?.perSecond ?? NaN;
  const rows = figures.map(({ perSecond, cpuUs, p50Ms, p99Ms, memoryMb }, index) => [
    scenarios[index]?.name ?? '',
    perSecond,
    perSecond / first,
    cpuUs,
    p50Ms,
    p99Ms,
    memoryMb,
  ]);
  printTable(title, ['', 'Calls/s', 'Of the first', 'CPU µs a call', 'p50 ms', 'p99 ms', 'Memory MB'], rows);
  return figures;
}
