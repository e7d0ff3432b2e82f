import type { ReactNode } from 'react';
import { useData } from '../api/queries';
import { Section } from '../ui/page';
import { Table } from '../ui/table';
import { count, inWords, Money, Named } from '../ui/values';

export function Plans(): ReactNode {
  return (
    <Section
      title="Plans"
      lead={
        <>
          Plans are defined in the file at <code>TOOLBOOTH_CONFIG</code>. Assign one under Organizations.
        </>
      }
    >
      <Table
        label="Plan list"
        rows={useData('/v1/admin/plans')}
        empty={null}
        columns={[
          ['Plan', ({ id }) => <Named name={inWords(id)} note={id} />],
          ['Tools', ({ tools }) => (tools ? 'Yes' : 'No')],
          ['Own keys', ({ own_keys }) => (own_keys ? 'Yes' : 'No')],
          ['Requests a minute>', (plan) => count(plan.requests_per_minute)],
          ['Free own-key usage>', (plan) => <Money amount={plan.byok_allowance} />],
        ]}
      />
    </Section>
  );
}
