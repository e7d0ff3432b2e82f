import { z } from 'zod';
import { plainText, resourceId } from '../fields.js';

export const billingMode = z.enum(['credits', 'byok']);

export const moment = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z',
);

/** What activity and usage can both be narrowed by. */
export const callFilters = {
  tool: plainText(200).optional(),
  provider: plainText(200)
    .optional()
    .describe('The provider that served the call, on credits or an own key.'),
  billing_mode: billingMode.optional(),
  source: plainText(200).optional(),
  key_id: resourceId.optional(),
  app_id: resourceId.optional(),
  user_id: resourceId.optional(),
};
