import type { ReactNode } from 'react';
import type { ItemOf } from '../api/client';
import { useAll, useData, useRefreshEvery } from '../api/queries';
import { ChoiceFilter, useFilters } from '../ui/filters';
import { Page, Stats } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { count, dollars, inWords, Money } from '../ui/values';
import { Chart, toSeries } from '../usage/chart';
import { type Period, PeriodFilter, usePeriod } from '../usage/period';
import { totalOf } from '../usage/sum';
import { FirstSteps } from './first-steps';
import { Notices } from './notices';

const MAX_SERIES = 5;
const REFRESH_MS = 30_000;

const groupings = ['tool', 'provider', 'user', 'tag'] as const;

type Total = ItemOf<'billing.organization_usage.list'>;
type Grouping = (typeof groupings)[number];

export function Overview(): ReactNode {
  const period = usePeriod();
  const { by: chosen } = useFilters('by');
  const by = groupings.find((each) => each === chosen) ?? 'tool';
  useRefreshEvery(REFRESH_MS);
  return (
    <Page
      title="Overview"
      lead="All projects of this organization. Days are in UTC."
      actions={
        <>
          <ChoiceFilter
            name="by"
            label="Group by"
            unset="Tool"
            options={groupings.slice(1).map((each) => [each, inWords(each)])}
          />
          <PeriodFilter />
        </>
      }
    >
      <Loads>
        <Notices />
      </Loads>
      <Loads key={`${period.phrase} ${by}`}>
        <Usage period={period} by={by} />
      </Loads>
    </Page>
  );
}

function Usage({ period: { days, phrase, query }, by }: { period: Period; by: Grouping }): ReactNode {
  const account = useData('/v1/organizations/{organization_id}/account');
  const totals = useTotals(query, by);
  // Rows by tag add up to more than the total.
  const all = figuresOf(useTotals(query, by === 'tag' ? 'tool' : by));
  const groups = [...Map.groupBy(totals, (total) => total[by] ?? `(no ${by})`)]
    .map(([name, rows]) => ({ name, rows, ...figuresOf(rows) }))
    .sort((one, other) => other.charged - one.charged || other.calls - one.calls);
  const others = groups.slice(MAX_SERIES).flatMap(({ rows }) => rows);
  const charted = [
    ...groups.slice(0, MAX_SERIES),
    ...(others.length > 0 ? [{ name: 'Others', rows: others }] : []),
  ];

  return (
    <>
      <Stats
        stats={[
          [
            'Balance',
            <Money amount={account.balance} />,
            `${dollars(account.held)} held by calls in progress`,
          ],
          ['Spend', <Money amount={all.charged} />, phrase],
          ['Calls', count(all.calls), phrase],
          ['Error rate', errorRate(all), `${count(all.errors)} failed`],
        ]}
      />
      {all.calls === 0 && account.total_usage === 0 ? (
        <FirstSteps hasCredits={account.balance > 0} />
      ) : (
        <>
          <div className="pair">
            <Chart
              label="Spend"
              days={days}
              format={dollars}
              series={charted.map(({ name, rows }) => toSeries(name, rows, days, (row) => row.charged))}
            />
            <Chart
              label="Calls"
              days={days}
              format={count}
              series={charted.map(({ name, rows }) => toSeries(name, rows, days, (row) => row.calls))}
            />
          </div>
          {by === 'tag' && <p className="quiet">A call counts under each of its tags.</p>}
          <Table
            label={`Usage by ${by}`}
            rows={groups}
            empty={<Empty title="No calls in this period" />}
            columns={[
              [inWords(by), ({ name }) => <code>{name}</code>],
              ['Calls>', ({ calls }) => count(calls)],
              ['Error rate>', errorRate],
              ['Cost>', ({ cost }) => <Money amount={cost} />],
              ['Charged>', ({ charged }) => <Money amount={charged} />],
            ]}
          />
        </>
      )}
    </>
  );
}

function useTotals(query: Period['query'], by: Grouping): Total[] {
  return useAll('/v1/organizations/{organization_id}/usage', { query: { ...query, group_by: `day,${by}` } });
}

function figuresOf(rows: Total[]): Pick<Total, 'calls' | 'errors' | 'cost' | 'charged'> {
  return totalOf(rows, 'calls', 'errors', 'cost', 'charged');
}

function errorRate({ calls, errors }: Pick<Total, 'calls' | 'errors'>): string {
  return calls === 0 ? '—' : `${((errors / calls) * 100).toFixed(1)}%`;
}
