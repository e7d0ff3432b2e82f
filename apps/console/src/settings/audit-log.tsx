import type { ReactNode } from 'react';
import type { ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { Json } from '../ui/code';
import { When } from '../ui/dates';
import { PanelButton } from '../ui/dialogs';
import { ExportCsv } from '../ui/filters';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Nothing } from '../ui/values';

type AuditRecord = ItemOf<'auth.audit.list'>;

const organizationColumn: Column<AuditRecord> = [
  'Organization',
  (record) => record.organization_name ?? <Nothing />,
];

export function WholeAuditLog(): ReactNode {
  return <AuditLog isWhole />;
}

export function AuditLog({ isWhole }: { isWhole?: boolean }): ReactNode {
  const route = isWhole ? '/v1/admin/audit-log' : '/v1/organizations/{organization_id}/audit-log';
  const records = usePages(route, { query: { limit: 50 } });
  return (
    <Section
      title="Audit log"
      lead="Every change and sign-in, and who made it."
      actions={<ExportCsv route={route} />}
    >
      <Table
        label="Audit records"
        rows={records}
        empty={<Empty title="Nothing has changed yet" />}
        columns={[
          ['What happened', (record) => record.summary],
          ...(isWhole ? [organizationColumn] : []),
          ['Time', (record) => <When at={record.created_at} />],
          [
            '',
            (record) => (
              <PanelButton label="Details" title="Audit record">
                <Json value={record} />
              </PanelButton>
            ),
          ],
        ]}
      />
    </Section>
  );
}
