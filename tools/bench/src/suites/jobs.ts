import { setTimeout as sleep } from 'node:timers/promises';
import { builtInTools } from '@toolbooth/catalog';
import { cpuMicroseconds } from '@toolbooth/e2e';
import { entrances } from '../calls.js';
import { alternate } from '../compare.js';
import { median } from '../load.js';
import { printTable } from '../report.js';
import { SMALL, type Stage } from '../stage.js';

const JOBS = 2000;

export async function jobs(stage: Stage): Promise<void> {
  const target = await stage.toolbooth();
  const { agent } = target.toolbooth;
  await stage.tune({ ...SMALL, live: true, jobMs: 300 });
  const rows = [];
  for (const { name, example } of builtInTools.filter(({ job }) => job)) {
    const delays: number[] = [];
    const follow = async (index: number): Promise<void> => {
      await sleep(index * 50);
      const { body } = await agent.call<{ ended_at: string; status: string }>(
        name,
        example,
        {},
        { prefer: 'wait=55' },
      );
      if (body.status !== 'completed') throw new Error(`${name} ended as ${body.status}`);
      delays.push(Date.now() - Date.parse(body.ended_at));
    };
    const cpuBefore = cpuMicroseconds(target.pid);
    await Promise.all(Array.from({ length: 40 }, (_, index) => follow(index)));
    rows.push([
      `\`${name}\``,
      (cpuMicroseconds(target.pid) - cpuBefore) / 40_000,
      median(delays),
      Math.max(...delays),
    ]);
  }
  printTable(
    'From a job’s end to its waiting caller',
    ['Tool', 'CPU ms a job', 'Median ms', 'Longest ms'],
    rows,
  );

  const tuning = { ...SMALL, live: true };
  const short = { target, tuning, call: entrances.REST(target) };
  const [before] = await alternate(stage, [{ name: 'No jobs', ...short }], { warmUpSeconds: 5 });
  for (let started = 0; started < JOBS; started += 50) {
    await Promise.all(
      Array.from({ length: 50 }, () => agent.call('web_research', { query: 'Think forever' })),
    );
  }
  await sleep(15_000);
  const [during] = await alternate(stage, [{ name: 'With the jobs', ...short }], { warmUpSeconds: 1.5 });
  const { open_holds: running } = await target.toolbooth.verifyLedger();
  printTable(
    'The cost of running jobs',
    ['Jobs running', 'Calls/s before', 'Share left'],
    [[running, before?.perSecond ?? NaN, (during?.perSecond ?? NaN) / (before?.perSecond ?? NaN)]],
  );
}
