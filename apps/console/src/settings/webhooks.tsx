import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf, type RequestBody } from '../api/client';
import { useData } from '../api/queries';
import { Action, Edit } from '../ui/actions';
import { Choices } from '../ui/choices';
import { ShownOnce } from '../ui/code';
import { When } from '../ui/dates';
import { PanelButton } from '../ui/dialogs';
import { Checkbox, Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Status } from '../ui/values';
import { Deliveries } from './webhook-deliveries';

type Webhook = ItemOf<'jobs.webhooks.list'>;

type WebhookBody = RequestBody<'jobs.webhooks.create'>;

// As keys, so that the compiler asks for each new event.
const events = Object.keys({
  'job.completed': true,
  'job.failed': true,
  'job.cancelled': true,
  'approval.requested': true,
  'balance.low': true,
  'budget.threshold': true,
  'provider_key.state_changed': true,
} satisfies Record<NonNullable<WebhookBody['events']>[number], true>);
const route = '/v1/organizations/{organization_id}/webhooks/{webhook_id}';

export function Webhooks(): ReactNode {
  const webhooks = useData('/v1/organizations/{organization_id}/webhooks');
  const create = async (filled: Filled): Promise<ReactNode> => {
    const { data } = await bodyOf(
      api.POST('/v1/organizations/{organization_id}/webhooks', { body: webhookIn(filled) }),
    );
    return <ShownOnce what="signing secret" secret={data.secret} />;
  };
  return (
    <Section
      title="Webhooks"
      lead="Signed as Standard Webhooks. A delivery is tried up to 8 times, and can be resent for 7 days."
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
          ['Status', (webhook) => <WebhookStatus of={webhook} />],
          ['', (webhook) => <WebhookActions of={webhook} />],
        ]}
      />
    </Section>
  );
}

function WebhookStatus({
  of: { disabled, disabled_reason, failing_since, last_error },
}: {
  of: Webhook;
}): ReactNode {
  if (disabled) {
    const cause =
      disabled_reason === 'receiver_gone'
        ? 'Its receiver answered 410 Gone. Edit it to turn it on again.'
        : 'An admin turned it off.';
    return <Named name={<Status of="disabled" />} note={cause} />;
  }
  if (!failing_since) return <Status of="active" />;
  return (
    <Named
      name={<Status of="failing" />}
      note={
        <>
          Since <When at={failing_since} />: {last_error}
        </>
      }
    />
  );
}

function WebhookActions({ of }: { of: Webhook }): ReactNode {
  const params = { path: { webhook_id: of.id } };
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
        <Deliveries webhookId={of.id} canResend={!of.disabled} />
      </PanelButton>
      <Action label="Test" title="Send a test event" confirm="Send" run={test}>
        <p>
          One <code>webhook.test</code> event goes to {of.url}.
        </p>
      </Action>
      <Edit
        title="Edit the webhook"
        read={(filled) => ({ ...webhookIn(filled), disabled: filled.isChecked('disabled') })}
        save={(body) => api.PATCH(route, { params, body })}
      >
        <WebhookFields of={of} />
        <Checkbox label="Disabled" name="disabled" defaultChecked={of.disabled} />
      </Edit>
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
  const label = 'Send only some events';
  return (
    <>
      <Input label="Address" name="url" type="url" required defaultValue={of?.url} />
      {/* "All" is a choice of its own, so that unticking the last event never means all. */}
      <div className="all-or-some">
        <Checkbox label={label} name="some events" defaultChecked={!!of?.events} />
        <Choices
          label={label}
          name="events"
          options={events.map((each) => [each, each])}
          chosen={of?.events ?? []}
        />
      </div>
    </>
  );
}

function webhookIn(filled: Filled): WebhookBody {
  return { url: filled.text('url'), events: filled.some('events') as WebhookBody['events'] };
}
