import { type ReactNode, useDeferredValue, useState } from 'react';
import { Link } from 'react-router';
import { api, bodyOf, hooks, type ItemOf, usePages } from '../api/client';
import { useSession } from '../shell/workspace';
import { ShownOnce } from '../ui/code';
import { Action } from '../ui/dialogs';
import { type Filled, Input, Select } from '../ui/fields';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, inWords, Money, Named } from '../ui/values';

type Organization = ItemOf<'auth.organizations.list'>;
type Account = ItemOf<'billing.accounts.list'>;

export function Organizations(): ReactNode {
  const [search, setSearch] = useState('');
  const create = async (filled: Filled): Promise<ReactNode> => {
    const body = {
      name: filled.text('name'),
      plan: filled.text('plan'),
      owner_email: filled.optional('owner') ?? undefined,
    };
    const { invitation_url: link } = (await bodyOf(api.POST('/v1/admin/organizations', { body }))).data;
    return link && <ShownOnce what="invitation link for the owner" secret={link} />;
  };
  const actions = (
    <>
      <Input label="Find" type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
      <Action label="Create organization" kind="primary" run={create}>
        <Input label="Name" name="name" required />
        <Input label="Owner’s email" name="owner" type="email" placeholder="Optional" />
        <PlanField plan="pay_as_you_go" />
      </Action>
    </>
  );
  return (
    <Section title="Organizations" actions={actions}>
      <OrganizationList search={useDeferredValue(search).trim() || undefined} />
    </Section>
  );
}

async function readPage(
  search: string | undefined,
  cursor: string | undefined,
): Promise<{ data: { data: (Organization & { account: Account })[]; next_cursor: string | null } }> {
  const page = await bodyOf(
    api.GET('/v1/admin/organizations', { params: { query: { search, cursor, limit: 25 } } }),
  );
  const accountOf = (id: string): Promise<{ data: Account }> =>
    bodyOf(
      api.GET('/v1/organizations/{organization_id}/account', { params: { path: { organization_id: id } } }),
    );
  return {
    data: {
      ...page,
      data: await Promise.all(
        page.data.map(async (each) => ({ ...each, account: (await accountOf(each.id)).data })),
      ),
    },
  };
}

function OrganizationList({ search }: { search: string | undefined }): ReactNode {
  const { choose } = useSession();
  return (
    <Table
      label="Organization list"
      rows={usePages(['organizations', search], (cursor) => readPage(search, cursor))}
      empty={<Empty title={search ? 'No organization matches' : 'No organizations yet'} />}
      columns={[
        [
          'Organization',
          ({ id, name }) => (
            <Named
              name={
                <Link to="/" onClick={() => choose({ organizationId: id, organizationName: name })}>
                  {name}
                </Link>
              }
              note={id}
            />
          ),
        ],
        ['Plan', ({ account }) => inWords(account.plan)],
        ['Balance>', ({ account }) => <Money amount={account.balance} />],
        [
          'This month>',
          ({ account: { monthly_usage, monthly_budget } }) => (
            <Named
              name={<Money amount={monthly_usage} />}
              note={monthly_budget === null ? 'no budget' : `of ${dollars(monthly_budget)}`}
            />
          ),
        ],
        ['', ({ name, account }) => <AccountActions name={name} account={account} />],
      ]}
    />
  );
}

function AccountActions({ name, account }: { name: string; account: Account }): ReactNode {
  const path = { organization_id: account.organization_id };
  const grant = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/admin/organizations/{organization_id}/credits', {
      params: { path, header: { 'Idempotency-Key': filled.text('once') } },
      body: { amount: filled.text('amount'), reason: filled.optional('reason') ?? undefined },
    });
  const save = (filled: Filled): Promise<unknown> => {
    // An allowance that is left as it was goes on following the plan.
    const allowance =
      filled.number('allowance') === account.byok_allowance ? undefined : filled.optional('allowance');
    const body = {
      plan: filled.text('plan'),
      monthly_budget: filled.optional('budget'),
      byok_allowance: allowance,
      max_calls_in_flight: filled.number('in_flight'),
    };
    return api.PATCH('/v1/admin/organizations/{organization_id}', { params: { path }, body });
  };
  return (
    <>
      <Action label="Grant" title={`Grant credits to ${name}`} run={grant}>
        <GrantFields />
      </Action>
      <Action label="Terms" title={`Terms of ${name}`} confirm="Save" run={save}>
        <PlanField plan={account.plan} />
        <Input
          label="Monthly budget (USD)"
          name="budget"
          inputMode="decimal"
          placeholder="None"
          defaultValue={account.monthly_budget ?? ''}
          hint="Its members cannot raise it."
        />
        <Input
          label="Free own-key usage a month (USD)"
          name="allowance"
          inputMode="decimal"
          placeholder="The plan’s"
          defaultValue={account.byok_allowance}
        />
        <Input
          label="Calls in flight"
          name="in_flight"
          type="number"
          min={1}
          defaultValue={account.max_calls_in_flight}
        />
      </Action>
    </>
  );
}

/** One opening of the dialog grants once, however often it is sent. */
function GrantFields(): ReactNode {
  const [once] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'));
  return (
    <>
      <input type="hidden" name="once" value={once} />
      <Input label="Amount (USD)" name="amount" required inputMode="decimal" />
      <Input label="Reason" name="reason" placeholder="Optional" />
    </>
  );
}

function PlanField({ plan }: { plan: string }): ReactNode {
  const plans = hooks.useSuspenseQuery('get', '/v1/admin/plans').data.data;
  return (
    <Select label="Plan" name="plan" defaultValue={plan} options={plans.map(({ id }) => [id, inWords(id)])} />
  );
}
