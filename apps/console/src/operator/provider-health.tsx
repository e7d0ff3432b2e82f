import type { ReactNode } from 'react';
import { useData } from '../api/queries';
import { When } from '../ui/dates';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { count, duration, inWords, Named, Nothing, Status } from '../ui/values';

export function ProviderHealth(): ReactNode {
  const providers = useData('/v1/admin/providers', { refetchInterval: 5000 });
  return (
    <Section
      title="Provider health"
      lead="On your keys, as one router replica has seen them since it started."
    >
      <Table
        label="Provider list"
        rows={providers}
        empty={<Empty title="Every provider is turned off" />}
        columns={[
          [
            'Provider',
            ({ id, tools }) => (
              <Named name={id} note={tools.length > 2 ? `${count(tools.length)} tools` : tools.join(', ')} />
            ),
          ],
          ['Status', ({ status }) => <Status of={status} />],
          [
            'Last failure',
            ({ last_failure: last }) =>
              last ? <Named name={inWords(last.kind)} note={<When at={last.at} />} /> : <Nothing />,
          ],
          ['Attempts>', ({ attempts }) => count(attempts)],
          ['Failures>', ({ failures }) => count(failures)],
          ['Latency>', ({ latency_ms }) => (latency_ms === null ? <Nothing /> : duration(latency_ms))],
        ]}
      />
    </Section>
  );
}
