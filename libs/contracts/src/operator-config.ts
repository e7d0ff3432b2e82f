import { z } from 'zod';
import { usdInput } from './money/usd-json.js';

/** A percentage as a person writes it: `2`, `"2.5"` or `2%`. */
export const percentInput = z.preprocess(
  (written) =>
    typeof written === 'string' && /^\d+(\.\d+)? ?%?$/.test(written) ? parseFloat(written) : written,
  z.number('must be a percentage, such as 2.5').min(0).max(100),
);

const plan = z.strictObject({
  tools: z.boolean().optional(),
  own_keys: z.boolean().optional(),
  requests_per_minute: z.int().min(1).optional(),
  byok_allowance: usdInput.optional(),
});

const cap = z.strictObject({
  cap: usdInput.optional(),
  per_result: usdInput.optional(),
  lowest: usdInput.optional(),
});

/** The operator's YAML file. It holds only what differs from the defaults. */
export const operatorConfig = z.strictObject({
  /** By provider, then by the name of its unit price. */
  prices: z.record(z.string(), z.record(z.string(), usdInput)).default({}),
  /** By tool. */
  caps: z.record(z.string(), cap).default({}),
  /** By tool: the providers to try first. */
  provider_order: z.record(z.string(), z.array(z.string())).default({}),
  fees: z
    .strictObject({ credits_percent: percentInput.default(2), byok_percent: percentInput.default(4) })
    .prefault({}),
  plans: z.record(z.string(), plan).default({}),
});
export type OperatorConfig = z.output<typeof operatorConfig>;
