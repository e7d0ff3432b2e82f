import { parseJson } from '@toolbooth/client';
import type { ReactNode } from 'react';
import { api, type ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { Action } from '../ui/actions';
import { Json } from '../ui/code';
import { When } from '../ui/dates';
import { PanelButton } from '../ui/dialogs';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Nothing, Status } from '../ui/values';

type Delivery = ItemOf<'jobs.webhooks.deliveries'>;

const REFRESH_MS = 3000;
const route = '/v1/organizations/{organization_id}/webhooks/{webhook_id}/deliveries';

export function Deliveries({ webhookId, canResend }: { webhookId: string; canResend: boolean }): ReactNode {
  const path = { webhook_id: webhookId };
  const deliveries = usePages(route, { path, query: { limit: 25 }, refetchInterval: REFRESH_MS });
  const buttons = ({ id, type, body, event_id }: Delivery): ReactNode => (
    <>
      <PanelButton label="Event" title={type}>
        <Json value={parseJson(body)} />
      </PanelButton>
      {canResend && (
        <Action
          label="Resend"
          run={() =>
            api.POST(`${route}/{delivery_id}/resend`, { params: { path: { ...path, delivery_id: id } } })
          }
        >
          <p>
            It is sent now under the same id, <code>{event_id}</code>, so a receiver can tell a repeat.
          </p>
        </Action>
      )}
    </>
  );
  return (
    <Table
      label="Delivery list"
      rows={deliveries}
      empty={<Empty title="Nothing was sent in the last 7 days" />}
      columns={[
        ['Event', ({ type, created_at }) => <Named name={type} note={<When at={created_at} />} />],
        ['Status', ({ status }) => <Status of={status} />],
        ['Answer', ({ error, response_status }) => error ?? response_status ?? <Nothing />],
        ['Attempts>', ({ attempts }) => attempts],
        ['Next attempt', (delivery) => <When at={delivery.next_attempt_at} />],
        ['', buttons],
      ]}
    />
  );
}
