import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type ItemOf, type Pages, usePages } from '../api/client';
import { useOrganization } from '../shell/workspace';
import { Json } from '../ui/code';
import { PanelButton } from '../ui/dialogs';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, When } from '../ui/values';

export function OrganizationAuditLog(): ReactNode {
  const { path } = useOrganization();
  const records = usePages(['audit', path], (cursor) =>
    api.GET('/v1/organizations/{organization_id}/audit-log', {
      params: { path, query: { cursor, limit: 50 } },
    }),
  );
  return <AuditLog records={records} url={`/v1/organizations/${path.organization_id}/audit-log`} />;
}

export function WholeAuditLog(): ReactNode {
  const records = usePages(['audit'], (cursor) =>
    api.GET('/v1/admin/audit-log', { params: { query: { cursor, limit: 50 } } }),
  );
  return <AuditLog records={records} url="/v1/admin/audit-log" />;
}

function AuditLog({ records, url }: { records: Pages<ItemOf<'auth.audit.list'>>; url: string }): ReactNode {
  return (
    <Section
      title="Audit log"
      lead="Every change, and who made it."
      actions={
        <a className="button" href={`${url}?format=csv`} download>
          <Download />
          Export CSV
        </a>
      }
    >
      <Table
        label="Audit records"
        rows={records}
        empty={<Empty title="Nothing has changed yet" />}
        columns={[
          ['Time', (record) => <When at={record.created_at} />],
          ['Action', ({ action, target_id }) => <Named name={action} note={target_id} />],
          ['By', (record) => record.actor_label],
          [
            '',
            ({ action, details }) => (
              <PanelButton label="Details" title={action}>
                <Json value={details} />
              </PanelButton>
            ),
          ],
        ]}
      />
    </Section>
  );
}
