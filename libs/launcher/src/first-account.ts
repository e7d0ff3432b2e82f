import type { Bus } from '@toolbooth/bus';
import {
  createKey,
  createOrganization,
  grantCredits,
  type Operator,
  organizationExists,
  setUpOwner,
} from '@toolbooth/contracts';
import type { Credentials } from './data-folder/data-folder.js';
import { randomSecret } from './data-folder/secrets.js';

export const OWNER_EMAIL = 'owner@toolbooth.local';

type FirstAccount = Omit<Credentials, 'url' | 'admin_token'>;

const caller: Operator = { kind: 'operator' };

/** Reuses the account of an earlier start if this database has it, and otherwise creates one. */
export async function ensureFirstAccount(bus: Bus, earlier: FirstAccount | undefined): Promise<FirstAccount> {
  if (earlier && (await bus.request(organizationExists, { organizationId: earlier.organization_id })))
    return earlier;

  const { id } = await bus.request(createOrganization, {
    caller,
    input: { name: 'My organization', plan: 'pay_as_you_go' },
  });
  const password = randomSecret(12);
  await bus.request(setUpOwner, { email: OWNER_EMAIL, password, organizationId: id });
  const grant = grantCredits.input.parse({ organization_id: id, amount: 100, reason: 'First start' });
  await bus.request(grantCredits, { caller, input: grant });
  const firstKey = createKey.input.parse({ organization_id: id, name: 'First key' });
  const { key } = await bus.request(createKey, { caller, input: firstKey });
  return { api_key: key, organization_id: id, owner_email: OWNER_EMAIL, owner_password: password };
}
