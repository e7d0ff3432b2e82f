import { expect, it } from '@jest/globals';
import { newGenerationId, recordRefusals } from '@toolbooth/contracts';
import { aSpender, createTestBackend } from '@toolbooth/testing';
import { labelsOf } from '../calls/call-labels.js';
import { RefusalsService } from './refusals.service.js';

const limited = { code: 'rate_limit_exceeded', message: 'Slow down.' } as const;

it('records a flood as a few counts that add up, through an outage, and a quiet tenant one by one', async () => {
  const backend = await createTestBackend();
  // Without the service's own deadline of a second, which a busy machine can miss.
  const bus = { request: (operation, input) => backend.bus.request(operation, input) };
  const refusals = new RefusalsService(bus, undefined);
  const refuse = (spender, changes = {}, failure = limited) =>
    refusals.record(
      { generationId: newGenerationId(), spender, tool: 'web_search', clientTitle: null, ...changes },
      failure,
    );
  const [noisy, quiet] = [aSpender(), aSpender()];

  for (let n = 0; n < 5000; n++)
    await refuse(noisy, { tool: `tool_${n}`, labels: { user: `u${n}`, tags: ['run', `t${n}`] } });
  for (let n = 0; n < 5000; n++) await refuse({ ...noisy, id: `key_${n}` });
  await expect(refusals.sendCounts()).rejects.toMatchObject({ code: 'tools_unavailable' });

  const recorded = [];
  backend.bus.serve(recordRefusals, (records) => void recorded.push(...records));
  await backend.bus.flush();
  await refuse(quiet);
  await refuse(quiet, {}, { ...limited, isRecorded: true });
  await refuse(quiet, {}, { code: 'outcome_unknown', message: 'Lost.' });
  await refuse(quiet, {}, { code: 'tool_price_limit', message: 'Too dear.' });
  expect(recorded.splice(0)).toMatchObject([
    { organizationId: quiet.organizationId, count: 1 },
    { error: { code: 'tool_price_limit' } },
  ]);

  await refusals.sendCounts();
  expect(recorded).toHaveLength(100 + 20 + 1);
  expect(recorded.reduce((sum, { count }) => sum + count, 0)).toBe(10_000);
  expect(recorded.filter(({ count }) => count > 1)).toMatchObject([
    { count: 4900, spender: { id: noisy.id }, tool: '*', labels: { user: null, tags: ['run'] } },
    { count: 4981, spender: null, tool: 'web_search', projectId: noisy.projectId },
  ]);
  await backend.close();
});

it('lets a credential fix a call’s user or tags', () => {
  const given = { user: 'anyone', tags: ['mine'] };
  expect(labelsOf({ fixedLabels: { user: 'pod' } }, given)).toEqual({ user: 'pod', tags: ['mine'] });
  expect(labelsOf({ fixedLabels: { tags: ['run-7'] } }, undefined)).toEqual({ user: null, tags: ['run-7'] });
});
