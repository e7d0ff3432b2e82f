import { reply, type Reply } from '../../server/simulator.js';

/** treg's own refusal, as opposed to a provider's. `detail` is a sentence or `{error, message}`. */
export const refusal = (status: number, detail: string | object): Reply =>
  reply(status, { detail }, { 'x-treg-error': '1' });

export const namedRefusal = (status: number, error: string, message: string): Reply =>
  refusal(status, { error, message });

export const overCeiling = (cheapestMicro: number): Reply =>
  refusal(402, {
    error: 'route_max_cost',
    message: 'Nothing fits the ceiling.',
    cheapest_micro: cheapestMicro,
  });

export const charged = (answer: Reply, costMicro: number): Reply => ({
  ...answer,
  headers: { ...answer.headers, 'x-treg-cost-micro': String(costMicro) },
});
