import { entrances, get, SEARCH } from '../calls.js';
import { compare } from '../compare.js';
import { type Call, closedLoad, httpCall, type Load } from '../load.js';
import type { Stage, ToolboothTarget } from '../stage.js';

const CALLERS = 64;

/** Each of the callers has a user of its own, and three tags out of a few dozen. */
function labelled(target: ToolboothTarget, entrance: keyof typeof entrances): Call {
  const calls = Array.from({ length: CALLERS }, (_, n) => {
    const labels = { user: `user-${n}@example.com`, tags: ['production', `team-${n % 8}`, `flow-${n % 16}`] };
    const meta = { 'com.toolbooth/user': labels.user, 'com.toolbooth/tags': labels.tags };
    return entrances[entrance](target, { fields: labels, meta });
  });
  return (caller) => (calls[caller % CALLERS] as Call)(caller);
}

export async function evidence(stage: Stage): Promise<void> {
  const target = await stage.toolbooth();
  const { toolbooth } = target;
  const storing = await toolbooth.newOrganization({ credits: 1_000_000 });
  await toolbooth.admin.patch(`/v1/organizations/${storing.organizationId}`, { store_results: true });
  await compare(
    stage,
    '`user`, `tags` and stored results',
    [
      { name: 'REST', call: entrances.REST(target) },
      { name: 'REST, user and tags', call: labelled(target, 'REST') },
      { name: 'MCP', call: entrances['MCP 2026'](target) },
      { name: 'MCP, user and tags', call: labelled(target, 'MCP 2026') },
      { name: 'REST, results stored', call: entrances.REST(target, { key: () => storing.key }) },
    ].map((scenario) => ({ ...scenario, target })),
    { rounds: 5, warmUpSeconds: 3 },
  );

  const { key } = await toolbooth.newKey({ tools: [] }, storing.organizationId);
  const send = httpCall({
    url: `${target.url}/v1/tools/web_search`,
    headers: () => ({ 'content-type': 'application/json', authorization: `Bearer ${key}` }),
    body: () => JSON.stringify({ arguments: SEARCH }),
  });
  const refused: Call = async (caller) => !(await send(caller));
  const quiet = entrances.REST(target);
  const besideFlood = async (seconds: number): Promise<Load> =>
    (await Promise.all([closedLoad(quiet, 1, seconds), closedLoad(refused, CALLERS, seconds)]))[0];
  const admin = { ...target, key: toolbooth.credentials.admin_token };
  await compare(
    stage,
    'Refusals and reports',
    [
      { name: 'Refused calls', call: refused, isFree: true },
      { name: 'One caller', call: quiet, callers: 1 },
      { name: 'One caller, beside a flood of refusals', call: quiet, callers: 1, drive: besideFlood },
      {
        name: 'The feed, 1,000 records',
        call: get(admin, '/v1/admin/activity?order=asc&limit=1000'),
        callers: 1,
        isFree: true,
      },
      {
        name: 'Activity by user',
        call: get(target, '/v1/activity?user=user-7@example.com'),
        callers: 1,
        isFree: true,
      },
      {
        name: 'Usage by user and tag',
        call: get(target, '/v1/usage?group_by=user,tag'),
        callers: 1,
        isFree: true,
      },
    ].map((scenario) => ({ ...scenario, target })),
    { rounds: 2, seconds: 0.5, warmUpSeconds: 0.5 },
  );
}
