import { type ReactNode, useEffect } from 'react';
import { api, bodyOf } from '../api/client';
import { refresh, useData, usePages, useRefreshEvery } from '../api/queries';
import { useSession } from '../shell/session';
import { Action, type Submission } from '../ui/actions';
import { When } from '../ui/dates';
import { Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { useFilters } from '../ui/filters';
import { Page, Section, Stats } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, inWords, Money, Nothing, Status, toAmountText } from '../ui/values';

const AWAIT_PAYMENT_MS = 3000;

export function Credits(): ReactNode {
  const account = useData('/v1/organizations/{organization_id}/account');
  // Back from paying, the page watches for Stripe's word.
  useRefreshEvery(useFilters('purchase').purchase ? AWAIT_PAYMENT_MS : false);
  const buy = async (filled: Filled, { idempotencyKey }: Submission): Promise<void> => {
    const { data } = await bodyOf(
      api.POST('/v1/organizations/{organization_id}/purchases', {
        params: { header: { 'Idempotency-Key': idempotencyKey } },
        body: { amount: filled.text('amount') },
      }),
    );
    if (data.checkout_url) location.assign(data.checkout_url);
  };
  const setAlert = (filled: Filled): Promise<unknown> =>
    api.PATCH('/v1/organizations/{organization_id}/account', {
      body: { low_balance_threshold: filled.text('low_balance_threshold') },
    });
  return (
    <Page
      title="Credits"
      lead={
        account.purchases_enabled
          ? 'Prepaid, and shared by all projects.'
          : 'Prepaid, and shared by all projects. The operator of this Toolbooth grants them.'
      }
      actions={
        <>
          <Action label="Low balance alert" confirm="Save" needs="admin" run={setAlert}>
            <Input
              label="Threshold (USD)"
              name="low_balance_threshold"
              required
              inputMode="decimal"
              defaultValue={toAmountText(account.low_balance_threshold)}
              hint="Webhooks are told when the balance falls below this. 0 turns it off."
            />
          </Action>
          {account.purchases_enabled && (
            <Action label="Buy credits" confirm="Continue to payment" kind="primary" needs="admin" run={buy}>
              <Input
                label="Amount (USD)"
                name="amount"
                required
                inputMode="decimal"
                defaultValue={25}
                hint="From $5 to $25,000, paid through Stripe."
              />
            </Action>
          )}
        </>
      }
    >
      <Stats
        stats={[
          [
            'Balance',
            <Money amount={account.balance} />,
            `${dollars(account.held)} held by calls in progress`,
          ],
          [
            'This month (UTC)',
            <Money amount={account.monthly_usage} />,
            account.monthly_budget === null ? 'no budget' : `of a ${dollars(account.monthly_budget)} budget`,
          ],
          ['Spent in all', <Money amount={account.total_usage} />, `of ${dollars(account.total_credits)}`],
          ['Plan', inWords(account.plan)],
        ]}
      />
      {account.purchases_enabled && (
        <Section title="Purchases">
          <Purchases />
        </Section>
      )}
      <Section title="History">
        <History />
      </Section>
    </Page>
  );
}

function Purchases(): ReactNode {
  const purchases = usePages('/v1/organizations/{organization_id}/purchases', { query: { limit: 10 } });
  const { can } = useSession();
  // Listing asks Stripe, and so can credit a payment after the balance was read.
  const paid = purchases.items.filter(({ status }) => status === 'paid').length;
  useEffect(() => {
    if (paid > 0) void refresh();
  }, [paid]);
  return (
    <Table
      label="Purchase list"
      rows={purchases}
      empty={<Empty title="No purchases yet" />}
      columns={[
        ['Time', (purchase) => <When at={purchase.created_at} />],
        ['Status', ({ status }) => <Status of={status} />],
        ['Amount>', (purchase) => <Money amount={purchase.amount} />],
        ['Taken back>', ({ refunded, disputed }) => <Money amount={refunded + disputed} />],
        [
          '',
          ({ checkout_url }) =>
            can('admin') &&
            checkout_url && (
              <a className="button" href={checkout_url}>
                Pay
              </a>
            ),
        ],
      ]}
    />
  );
}

function History(): ReactNode {
  const entries = usePages('/v1/organizations/{organization_id}/credits');
  return (
    <Table
      label="Credit history"
      rows={entries}
      empty={<Empty title="No credits yet" />}
      columns={[
        ['Time', (entry) => <When at={entry.created_at} />],
        ['Kind', (entry) => inWords(entry.kind)],
        ['Reason', ({ kind, reason }) => (kind === 'grant' ? (reason ?? <Nothing />) : 'Through Stripe')],
        ['Amount>', (entry) => <Money amount={entry.amount} />],
        ['Balance after>', (entry) => <Money amount={entry.balance} />],
      ]}
    />
  );
}
