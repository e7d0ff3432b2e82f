import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { placeOf } from '../../server/jobs.js';
import { check, type Call, type Reply, type Simulator } from '../../server/simulator.js';
import { routedEndpoints } from './catalog.js';
import { directEndpoints } from './direct.js';
import { namedRefusal, overCeiling, refusal } from './refusals.js';
import { callRouted } from './routed.js';

/** Few, because each holds a whole answer. */
const MAX_REPLAYS = 500;
const TAG = /^[a-z0-9_]{1,32}=[A-Za-z0-9._:-]{1,128}$/;

const callHeaders = z.object({
  'x-treg-route-max-cost': z
    .string()
    .regex(/^\d+(\.\d+)?$/, 'must be a decimal amount of dollars')
    .transform((usd) => Math.floor(Number(`${usd}e6`)))
    .optional(),
  'x-treg-meta': z
    .string()
    .max(512)
    .transform((tags) => tags.split(','))
    .pipe(z.array(z.string().trim().regex(TAG)).max(5))
    .optional(),
});

const replays = new LRUCache<string, { request: string; answer: Reply }>({ max: MAX_REPLAYS });

function dispatch(call: Call, id: string): Reply | Promise<Reply> {
  const ceilingMicro = check(callHeaders, call.headers)['x-treg-route-max-cost'];
  const routed = routedEndpoints[id];
  const direct = directEndpoints[id];
  if (routed && call.method === 'POST') return callRouted(call, routed, ceilingMicro);
  if (direct?.method === call.method) {
    const estimateMicro = direct.estimateMicro(call);
    return estimateMicro > (ceilingMicro ?? Infinity) ? overCeiling(estimateMicro) : direct.run(call);
  }
  return id === 'exa.web.similar' ? refusal(410, `${id} is retired`) : refusal(404, `Unknown endpoint ${id}`);
}

function replay(answer: Reply): Reply {
  if (answer.status === 202)
    return namedRefusal(409, 'idempotency_in_progress', 'The first call is still running.');
  const headers = {
    ...answer.headers,
    'x-treg-idempotent-replay': 'true',
    'x-treg-cost-micro': '0',
    'x-treg-original-cost-micro': answer.headers?.['x-treg-cost-micro'] ?? '0',
  };
  return { ...answer, headers };
}

async function relay(call: Call, id: string): Promise<Reply> {
  const idempotencyKey = call.headers['idempotency-key'];
  const request = JSON.stringify([id, call.query, call.body]);
  const first = idempotencyKey === undefined ? undefined : replays.get(placeOf(call, idempotencyKey));
  if (first?.request === request) return replay(first.answer);
  if (first) return namedRefusal(422, 'idempotency_key_reused', 'This key was used for another request.');

  const answered = await dispatch(call, id);
  const answer = { ...answered, headers: { ...answered.headers, 'x-treg-call-id': randomUUID() } };
  // A failed call frees its key.
  if (idempotencyKey !== undefined && answer.status < 300)
    replays.set(placeOf(call, idempotencyKey), { request, answer });
  return answer;
}

export const treg: Simulator = {
  id: 'treg',
  readKey: ({ headers }) => headers['x-treg-token'],
  failures: {
    bad_key: refusal(401, 'invalid token'),
    quota: namedRefusal(402, 'insufficient_balance', 'The team balance is $0.0004.'),
    rate_limit: namedRefusal(429, 'share_busy', 'Too many calls at once.'),
    outage: namedRefusal(503, 'provider_capacity_unavailable', 'No provider account is available.'),
  },
  invalid: ({ message }) => refusal(400, message),
  routes: { 'GET /call/{id}': relay, 'POST /call/{id}': relay },
};
