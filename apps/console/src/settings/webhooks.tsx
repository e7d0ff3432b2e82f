import type { ReactNode } from 'react';
import { api, bodyOf, hooks, type ItemOf, usePages } from '../api/client';
import { useOrganization } from '../shell/workspace';
import { ShownOnce } from '../ui/code';
import { Action, PanelButton } from '../ui/dialogs';
import { Checkbox, type Filled, Input } from '../ui/fields';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Nothing, Status, When } from '../ui/values';

type Webhook = ItemOf<'jobs.webhooks.list'>;

const events = ['job.completed', 'job.failed', 'job.cancelled', 'balance.low', 'budget.threshold'] as const;
const route = '/v1/organizations/{organization_id}/webhooks/{webhook_id}';

export function Webhooks(): ReactNode {
  const params = { path: useOrganization().path };
  const webhooks = hooks.useSuspenseQuery('get', '/v1/organizations/{organization_id}/webhooks', { params })
    .data.data;
  const create = async (filled: Filled): Promise<ReactNode> => {
    const { data } = await bodyOf(
      api.POST('/v1/organizations/{organization_id}/webhooks', { params, body: webhookIn(filled) }),
    );
    return <ShownOnce what="signing secret" secret={data.secret} />;
  };
  return (
    <Section
      title="Webhooks"
      lead="Signed as Standard Webhooks, and retried until they arrive."
      actions={
        <Action label="Add webhook" kind="primary" run={create}>
          <WebhookFields />
        </Action>
      }
    >
      <Table
        label="Webhook list"
        rows={webhooks}
        empty={
          <Empty title="No webhooks">Add one to hear of finished jobs, a low balance and budgets.</Empty>
        }
        columns={[
          ['Address', ({ url, events }) => <Named name={url} note={events?.join(', ') ?? 'Every event'} />],
          ['Status', ({ disabled }) => <Status of={disabled ? 'disabled' : 'active'} />],
          ['', (webhook) => <WebhookActions of={webhook} />],
        ]}
      />
    </Section>
  );
}

function WebhookActions({ of }: { of: Webhook }): ReactNode {
  const params = { path: { ...useOrganization().path, webhook_id: of.id } };
  const test = async (): Promise<ReactNode> => {
    const { error } = (await bodyOf(api.POST(`${route}/test`, { params }))).data;
    return (
      <p className={error ? 'notice bad' : 'notice good'} role="status">
        {error ?? 'The event was delivered.'}
      </p>
    );
  };
  return (
    <>
      <PanelButton label="Deliveries">
        <Deliveries id={of.id} />
      </PanelButton>
      <Action label="Test" title="Send a test event" confirm="Send" run={test}>
        <p>
          One <code>webhook.test</code> event goes to {of.url}.
        </p>
      </Action>
      <Action
        label="Edit"
        title="Edit the webhook"
        confirm="Save"
        run={(filled) =>
          api.PATCH(route, { params, body: { ...webhookIn(filled), disabled: filled.isChecked('disabled') } })
        }
      >
        <WebhookFields of={of} />
        <Checkbox label="Disabled" name="disabled" defaultChecked={of.disabled} />
      </Action>
      <Action
        label="Delete"
        title="Delete the webhook?"
        kind="danger"
        run={() => api.DELETE(route, { params })}
      >
        <p>Nothing more is sent to {of.url}.</p>
      </Action>
    </>
  );
}

function WebhookFields({ of }: { of?: Webhook }): ReactNode {
  return (
    <>
      <Input label="Address" name="url" type="url" required defaultValue={of?.url} />
      <fieldset className="choices">
        <legend>Events</legend>
        {events.map((event) => (
          <Checkbox
            key={event}
            label={event}
            name="events"
            value={event}
            defaultChecked={of?.events?.includes(event) ?? true}
          />
        ))}
      </fieldset>
    </>
  );
}

function webhookIn(filled: Filled): { url: string; events: (typeof events)[number][] | null } {
  const chosen = events.filter((event) => filled.all('events').includes(event));
  return { url: filled.text('url'), events: chosen.length === events.length ? null : chosen };
}

function Deliveries({ id }: { id: string }): ReactNode {
  const path = { ...useOrganization().path, webhook_id: id };
  const deliveries = usePages(['deliveries', path], (cursor) =>
    api.GET(`${route}/deliveries`, { params: { path, query: { cursor } } }),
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
      ]}
    />
  );
}
