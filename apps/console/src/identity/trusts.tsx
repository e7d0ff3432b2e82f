import { type ReactNode, useState } from 'react';
import { RuleFields } from '../access/rule-fields';
import { rulesIn } from '../access/rules';
import { RulesLink } from '../access/rules-link';
import { api, type ItemOf, type RequestBody } from '../api/client';
import { useData, usePages } from '../api/queries';
import { useProjects } from '../shell/projects';
import { useSession } from '../shell/session';
import { Action, Edit } from '../ui/actions';
import { When } from '../ui/dates';
import { Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { LimitFields, limitIn, RateField, Spent } from '../ui/limits';
import { Section } from '../ui/page';
import { Empty, Loads, Problem } from '../ui/states';
import { Table } from '../ui/table';
import { Named, Status } from '../ui/values';

type Trust = ItemOf<'auth.trusts.list'>;

const route = '/v1/organizations/{organization_id}/trusts';

export function Trusts(): ReactNode {
  const { can } = useSession();
  const { nameOf } = useProjects();
  const trusts = usePages(route);
  return (
    <Section
      title="Trusts"
      lead="A pod or a CI job calls tools with its own platform’s token, and stores no secret."
      actions={
        can('operator') && (
          <Loads>
            <CreateTrust />
          </Loads>
        )
      }
    >
      {/* Listing issuers asks each of them, which the list does not wait for. */}
      {can('operator') && (
        <Loads>
          <IssuerProblems />
        </Loads>
      )}
      <Table
        label="Trust list"
        rows={trusts}
        empty={<Empty title="No trusts">The operator makes them, because all teams share an issuer.</Empty>}
        columns={[
          ['Trust', ({ name, project_id }) => <Named name={name} note={`in ${nameOf(project_id)}`} />],
          [
            'Admits',
            ({ subject, issuer, audience }) => (
              <Named name={subject} note={`from ${issuer}, for ${audience}`} />
            ),
          ],
          ['Status', ({ status }) => <Status of={status} />],
          ['Rules', (trust) => <RulesLink of={trust} />],
          ['Last used', (trust) => <When at={trust.last_used_at} dayOnly />],
          ['Spent>', (trust) => <Spent by={trust} />],
          ['', (trust) => <TrustActions of={trust} />],
        ]}
      />
    </Section>
  );
}

function IssuerProblems(): ReactNode {
  const issuers = useData('/v1/admin/issuers');
  if (issuers.length === 0)
    return (
      <p className="notice">
        To make a trust, first list its issuer in <code>TOOLBOOTH_TRUSTED_ISSUERS</code>.
      </p>
    );
  return issuers.map(
    ({ issuer, error }) =>
      error && (
        <Problem key={issuer} error={{ message: `The keys of ${issuer} could not be fetched. ${error}` }} />
      ),
  );
}

function CreateTrust(): ReactNode {
  const create = (filled: Filled): Promise<unknown> =>
    api.POST(route, {
      body: { project_id: filled.text('project_id'), ...trustIn(filled), ...rulesIn(filled) },
    });
  return (
    useData('/v1/admin/issuers').length > 0 && (
      <Action label="Create trust" kind="primary" run={create}>
        <NewTrustFields />
      </Action>
    )
  );
}

function NewTrustFields(): ReactNode {
  const { active, current } = useProjects();
  const [projectId, setProjectId] = useState(current?.id);
  return (
    <>
      <Select
        label="In project"
        name="project_id"
        options={active.map(({ id, name }) => [id, name])}
        value={projectId}
        onChange={({ target }) => setProjectId(target.value)}
      />
      <OperatorFields />
      <SharedFields />
      <RuleFields level="trust" holder={{ project_id: projectId }} />
    </>
  );
}

function TrustActions({ of }: { of: Trust }): ReactNode {
  const params = { path: { trust_id: of.id } };
  const { can } = useSession();
  return (
    <>
      <Edit
        needs="admin"
        title={`Edit ${of.name}`}
        read={trustIn}
        save={(body) => api.PATCH(`${route}/{trust_id}`, { params, body })}
      >
        {can('operator') ? (
          <OperatorFields of={of} />
        ) : (
          <p className="notice">You can only narrow a trust, and only the operator can undo that.</p>
        )}
        <SharedFields of={of} />
      </Edit>
      <Action
        needs="admin"
        label="Remove"
        title={`Remove ${of.name}?`}
        kind="danger"
        run={() => api.DELETE(`${route}/{trust_id}`, { params })}
      >
        <p>
          Its running jobs are cancelled, and within 2 seconds its tokens stop working, unless a wider trust
          of this project admits them. Only the operator can make it again.
        </p>
      </Action>
    </>
  );
}

function OperatorFields({ of }: { of?: Trust }): ReactNode {
  const listed = useData('/v1/admin/issuers').map(({ issuer }) => issuer);
  const issuers = new Set([...listed, ...(of ? [of.issuer] : [])]);
  return (
    <>
      <Input label="Name" name="name" required defaultValue={of?.name} />
      <Select
        label="Issuer"
        name="issuer"
        options={[...issuers].map((issuer) => [issuer, issuer])}
        defaultValue={of?.issuer}
      />
      <Input label="Audience" name="audience" required defaultValue={of?.audience ?? 'toolbooth'} />
    </>
  );
}

function SharedFields({ of }: { of?: Trust }): ReactNode {
  return (
    <>
      <Input
        label="Subject"
        name="subject"
        required
        placeholder="system:serviceaccount:crawler:*"
        hint="A * at the end stands for any characters. Put the separator before it."
        defaultValue={of?.subject}
      />
      <LimitFields of={of} />
      <RateField rate={of?.requests_per_minute} />
    </>
  );
}

function trustIn(filled: Filled): RequestBody<'auth.trusts.create'> {
  return {
    name: filled.text('name'),
    issuer: filled.text('issuer'),
    audience: filled.text('audience'),
    subject: filled.text('subject'),
    ...limitIn(filled),
    requests_per_minute: filled.number('requests_per_minute'),
  };
}
