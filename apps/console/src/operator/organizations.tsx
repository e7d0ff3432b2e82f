import type { ReactNode } from 'react';
import { countRules } from '../access/rules-link';
import { api, bodyOf, type ItemOf } from '../api/client';
import { type PageOf, useData, usePagesOf } from '../api/queries';
import { homeOf } from '../shell/session';
import { Action, Edit, type Submission } from '../ui/actions';
import { ShownOnce } from '../ui/code';
import { Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { TextFilter, useFilters } from '../ui/filters';
import { Section } from '../ui/page';
import { SlugField } from '../ui/slug-field';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, inWords, Money, Named, Status, toAmountText } from '../ui/values';
import { EraseOrganization, Erasures } from './erasure';
import { SsoGroupsField, ssoGroupsIn } from './sso-groups';
import { Suspension } from './suspension';

type Organization = ItemOf<'auth.organizations.list'>;
type WithAccount = Organization & { account: ItemOf<'billing.accounts.list'> };

export function Organizations(): ReactNode {
  const { search } = useFilters('search');
  const create = async (filled: Filled): Promise<ReactNode> => {
    const body = {
      name: filled.text('name'),
      slug: filled.optional('slug'),
      sso_groups: ssoGroupsIn(filled),
      plan: filled.text('plan'),
      owner_email: filled.optional('owner_email') ?? undefined,
    };
    const { invitation_url: link } = (await bodyOf(api.POST('/v1/admin/organizations', { body }))).data;
    return link && <ShownOnce what="invitation link for the owner" secret={link} />;
  };
  const actions = (
    <>
      <TextFilter name="search" label="Find" />
      <Action label="Create organization" kind="primary" run={create}>
        <Input label="Name" name="name" required />
        <SlugField />
        <Input label="Owner’s email" name="owner_email" type="email" placeholder="Optional" />
        <PlanField plan="pay_as_you_go" />
        <SsoGroupsField />
      </Action>
    </>
  );
  return (
    <Section title="Organizations" actions={actions}>
      <Loads key={search}>
        <OrganizationList search={search} />
      </Loads>
      <Erasures of="organization" />
    </Section>
  );
}

async function readPage(search?: string, cursor?: string): Promise<PageOf<WithAccount>> {
  const query = { search, cursor, limit: 25 };
  const page = await bodyOf(api.GET('/v1/admin/organizations', { params: { query } }));
  return { ...page, data: await Promise.all(page.data.map(withAccount)) };
}

async function withAccount(organization: Organization): Promise<WithAccount> {
  const params = { path: { organization_id: organization.id } };
  const { data } = await bodyOf(api.GET('/v1/organizations/{organization_id}/account', { params }));
  return { ...organization, account: data };
}

function OrganizationList({ search }: { search: string | undefined }): ReactNode {
  return (
    <Table
      label="Organization list"
      rows={usePagesOf(['organizations', search], (cursor) => readPage(search, cursor))}
      empty={<Empty title={search ? 'No organization matches' : 'No organizations yet'} />}
      columns={[
        [
          'Organization',
          ({ id, name, slug, suspended }) => (
            <Named
              name={
                <>
                  <a href={homeOf(id)}>{name}</a> {suspended && <Status of="suspended" />}
                </>
              }
              note={slug ? `${slug} · ${id}` : id}
            />
          ),
        ],
        [
          'Terms',
          (each) => (
            <Named
              name={inWords(each.account.plan)}
              note={<a href={`${homeOf(each.id)}/access`}>{countRules(each)}</a>}
            />
          ),
        ],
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
        [
          '',
          (each) => (
            <>
              <AccountActions {...each} />
              <Suspension of={each} />
              {each.suspended && <EraseOrganization id={each.id} name={each.name} />}
            </>
          ),
        ],
      ]}
    />
  );
}

function AccountActions({ name, slug, sso_groups, account }: WithAccount): ReactNode {
  const path = { organization_id: account.organization_id };
  const credit =
    (sign: '' | '-') =>
    (filled: Filled, { idempotencyKey }: Submission): Promise<unknown> =>
      api.POST('/v1/admin/organizations/{organization_id}/credits', {
        params: { path, header: { 'Idempotency-Key': idempotencyKey } },
        body: { amount: sign + filled.text('amount'), reason: filled.optional('reason') ?? undefined },
      });
  return (
    <>
      <Action label="Grant" title={`Grant credits to ${name}`} run={credit('')}>
        <CreditFields />
      </Action>
      <Action label="Take back" title={`Take credits back from ${name}?`} kind="danger" run={credit('-')}>
        <p>
          Its balance is <Money amount={account.balance} />. You can take back what is neither spent nor held,
          and its members see that in their credit history. No payment is refunded.
        </p>
        <CreditFields />
      </Action>
      <Edit
        label="Terms"
        title={`Terms of ${name}`}
        read={(filled) => ({
          plan: filled.text('plan'),
          monthly_budget: filled.optional('monthly_budget'),
          byok_allowance: filled.optional('byok_allowance'),
          max_calls_in_flight: filled.number('max_calls_in_flight'),
          slug: filled.optional('slug'),
          sso_groups: ssoGroupsIn(filled),
        })}
        save={(body) => api.PATCH('/v1/admin/organizations/{organization_id}', { params: { path }, body })}
      >
        <PlanField plan={account.plan} />
        <Input
          label="Monthly budget (USD)"
          name="monthly_budget"
          inputMode="decimal"
          placeholder="None"
          defaultValue={toAmountText(account.monthly_budget)}
          hint="Its members cannot raise it."
        />
        <Input
          label="Free own-key usage a month (USD)"
          name="byok_allowance"
          inputMode="decimal"
          placeholder="The plan’s"
          defaultValue={toAmountText(account.byok_allowance)}
        />
        <Input
          label="Calls in flight"
          name="max_calls_in_flight"
          type="number"
          min={1}
          defaultValue={account.max_calls_in_flight}
        />
        <SlugField slug={slug} />
        <SsoGroupsField groups={sso_groups} />
      </Edit>
    </>
  );
}

function CreditFields(): ReactNode {
  return (
    <>
      <Input
        label="Amount (USD)"
        name="amount"
        required
        inputMode="decimal"
        pattern="[^\-]*"
        title="An amount without a sign"
      />
      <Input label="Reason" name="reason" placeholder="Optional" />
    </>
  );
}

function PlanField({ plan }: { plan: string }): ReactNode {
  const plans = useData('/v1/admin/plans');
  return (
    <Select label="Plan" name="plan" defaultValue={plan} options={plans.map(({ id }) => [id, inWords(id)])} />
  );
}
