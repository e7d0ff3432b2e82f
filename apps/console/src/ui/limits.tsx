import type { ReactNode } from 'react';
import { useAll } from '../api/queries';
import { useSession } from '../shell/session';
import { endOfDay, timeZone, toLocalDate } from './dates';
import { Checkbox, Input, Select } from './fields';
import type { Filled } from './filled';
import { dollars, inWords, Money, Named, toAmountText } from './values';

interface Limited {
  limit: number | null;
  limit_reset: 'daily' | 'weekly' | 'monthly' | null;
  include_byok: boolean;
}

const resets = [
  ['', 'Never'],
  ['daily', 'Every day'],
  ['weekly', 'Every week'],
  ['monthly', 'Every month'],
] as const;
const periods = { daily: 'today', weekly: 'this week', monthly: 'this month', total: 'in all' };

export function LimitFields({ of }: { of?: Limited }): ReactNode {
  return (
    <>
      <div className="pair">
        <Input
          label="Spending limit (USD)"
          name="limit"
          inputMode="decimal"
          placeholder="None"
          defaultValue={toAmountText(of?.limit)}
        />
        <Select
          label="Limit resets (UTC)"
          name="limit_reset"
          options={resets}
          defaultValue={of?.limit_reset ?? ''}
        />
      </div>
      <Checkbox
        label="Count calls on own provider keys too"
        name="include_byok"
        defaultChecked={of?.include_byok}
      />
    </>
  );
}

export function limitIn(filled: Filled): Omit<Limited, 'limit'> & { limit: string | null } {
  return {
    limit: filled.optional('limit'),
    limit_reset: filled.optional('limit_reset') as Limited['limit_reset'],
    include_byok: filled.isChecked('include_byok'),
  };
}

export function RateField({ rate }: { rate: number | null | undefined }): ReactNode {
  return (
    <Input
      label="Requests a minute"
      name="requests_per_minute"
      type="number"
      min={1}
      placeholder="The plan’s"
      defaultValue={rate ?? ''}
    />
  );
}

export function ExpiryField({ at }: { at?: string | null }): ReactNode {
  return (
    <Input
      label="Expires"
      name="expires_at"
      type="date"
      defaultValue={at ? toLocalDate(at) : ''}
      hint={`At the end of this day in ${timeZone}.`}
    />
  );
}

export function expiryIn(filled: Filled): string | null {
  const lastDay = filled.optional('expires_at');
  return lastDay && endOfDay(lastDay);
}

/** Tells a member, before they try, what they cannot loosen. */
export function SetByAdmin({ fields }: { fields: string[] }): ReactNode {
  if (useSession().can('admin') || fields.length === 0) return null;
  const names = fields.map((field) => inWords(field).toLowerCase()).join(', ');
  return <p className="notice">An admin set these, so you can only tighten them: {names}.</p>;
}

/** What a key, app or project has spent in its limit's period. */
export function Spent({ by }: { by: Limited & { id: string } }): ReactNode {
  const spending = useAll('/v1/organizations/{organization_id}/spending');
  const own = spending.find(({ id }) => id === by.id);
  const period = by.limit_reset ?? 'total';
  const amount = own ? own.charged[period] + (by.include_byok ? own.byok_cost[period] : 0) : 0;
  return (
    <Named
      name={<Money amount={amount} />}
      note={by.limit === null ? 'no limit' : `of ${dollars(by.limit)} ${periods[period]}`}
    />
  );
}
