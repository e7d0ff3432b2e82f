import type { ReactNode } from 'react';
import type { ItemOf } from '../api/client';
import { useAll } from '../api/queries';
import { ChoiceFilter, ExportCsv, useFilters } from '../ui/filters';
import { Section, Stats } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { count, dollars, inWords, Money, Named } from '../ui/values';
import { Chart, toSeries } from '../usage/chart';
import { type Period, PeriodFilter, usePeriod } from '../usage/period';
import { totalOf } from '../usage/sum';

type Usage = ItemOf<'billing.operator_usage.list'>;
type Figures = Pick<Usage, 'calls' | 'charged' | 'provider_cost' | 'loss'>;

/** The rows of each grouping add up to the same total. */
const groupings = {
  organization: { groupBy: 'organization', nameOf: organizationOf },
  project: {
    groupBy: 'organization,project',
    nameOf: (row: Usage) => <Named name={row.project_name ?? row.project_id} note={organizationOf(row)} />,
  },
  member: {
    groupBy: 'organization,member',
    nameOf: (row: Usage) => (
      <Named name={row.user_email ?? row.user_id ?? 'No member'} note={organizationOf(row)} />
    ),
  },
  user: {
    groupBy: 'organization,user',
    nameOf: (row: Usage) => <Named name={row.user ?? 'No user'} note={organizationOf(row)} />,
  },
  provider: { groupBy: 'provider', nameOf: (row: Usage) => row.provider ?? 'No provider' },
};
type Grouping = keyof typeof groupings;

const figures: Column<Figures>[] = [
  ['Calls>', ({ calls }) => count(calls)],
  ['Revenue>', ({ charged }) => <Money amount={charged} isExact />],
  ['Provider cost>', ({ provider_cost }) => <Money amount={provider_cost} isExact />],
  ['Loss>', ({ loss }) => <Money amount={loss} isExact />],
];

export function Revenue(): ReactNode {
  const period = usePeriod();
  const { by: chosen = '' } = useFilters('by');
  const by = Object.hasOwn(groupings, chosen) ? (chosen as Grouping) : 'organization';
  const options = Object.keys(groupings)
    .slice(1)
    .map((name) => [name, inWords(name)] as const);
  const actions = (
    <>
      <ChoiceFilter name="by" label="Group by" unset="Organization" options={options} />
      <PeriodFilter />
      <ExportCsv route="/v1/admin/usage" query={{ ...period.query, group_by: groupings[by].groupBy }} />
    </>
  );
  return (
    <Section title="Revenue against cost" actions={actions}>
      <Loads key={`${period.phrase} ${by}`}>
        <Report period={period} by={by} />
      </Loads>
    </Section>
  );
}

function useUsage({ query }: Period, group_by: string): Usage[] {
  return useAll('/v1/admin/usage', { query: { ...query, group_by } });
}

function Report({ period, by }: { period: Period; by: Grouping }): ReactNode {
  const { groupBy, nameOf } = groupings[by];
  const byDay = useUsage(period, 'day');
  const rows = useUsage(period, groupBy)
    .map((row): Figures & { name?: ReactNode } => ({ ...row, name: nameOf(row) }))
    .sort((one, other) => other.charged - one.charged);
  if (rows.length === 0) return <Empty title={`No calls ${period.phrase}`} />;
  const total = totalOf(rows, 'calls', 'charged', 'provider_cost', 'loss');
  const series = [
    toSeries('Revenue', byDay, period.days, (row) => row.charged),
    toSeries('Provider cost', byDay, period.days, (row) => row.provider_cost),
  ];
  return (
    <>
      <Stats
        stats={[
          ['Revenue', <Money amount={total.charged} />, 'charged to organizations'],
          ['Provider cost', <Money amount={total.provider_cost} />, 'billed to your keys'],
          ['Margin', <Money amount={total.charged - total.provider_cost} />, 'revenue less cost'],
          ['Loss', <Money amount={total.loss} />, 'cost that no call paid for'],
        ]}
      />
      <Chart label="By day" days={period.days} series={series} format={dollars} sideBySide />
      <Table<(typeof rows)[number]>
        label={`By ${by}`}
        rows={rows}
        total={total}
        empty={null}
        columns={[[inWords(by), ({ name }) => name], ...figures]}
      />
    </>
  );
}

function organizationOf({ organization_name, organization_id }: Usage): ReactNode {
  return organization_name ?? organization_id;
}
