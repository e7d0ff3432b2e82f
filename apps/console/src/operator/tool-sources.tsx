import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { api, bodyOf, type ItemOf, type RequestBody } from '../api/client';
import { useData } from '../api/queries';
import { Action, Edit } from '../ui/actions';
import { When } from '../ui/dates';
import { PanelButton } from '../ui/dialogs';
import { Checkbox, Input, Select, TextArea } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Section } from '../ui/page';
import { Empty, Problem } from '../ui/states';
import { Table } from '../ui/table';
import { dollars, Money, Named, Status, toAmountText } from '../ui/values';
import { SourceAuthFields, sourceAuthIn } from './source-auth';
import { GrantFields, grantIn, OpenByUpgrade, OpenTo, SourceGrants } from './source-grants';
import { SourceTools } from './source-tools';

type Source = ItemOf<'router.tool-sources.list'>;

const route = '/v1/admin/tool-sources/{source_id}';
const types = [
  ['mcp', 'MCP server'],
  ['openapi', 'OpenAPI document'],
] as const;

export function ToolSources(): ReactNode {
  const sources = useData('/v1/admin/tool-sources');
  const added = useRef<string>(undefined);
  const [choosingFor, setChoosingFor] = useState<string>();
  const create = async (filled: Filled): Promise<void> => {
    const [id, exposesAll] = [filled.text('id'), filled.isChecked('all')];
    const type = filled.text('type') as Source['type'];
    const body = {
      id,
      type,
      organizations: grantIn(filled),
      ...sourceIn(filled),
      tools: exposesAll ? null : [],
    };
    const { data } = await bodyOf(api.POST('/v1/admin/tool-sources', { body }));
    if (!exposesAll) added.current = data.id;
  };
  const chooseNext = (): void => {
    setChoosingFor(added.current);
    added.current = undefined;
  };
  const toolsButton = (source: Source): ReactNode => (
    <SourceTools
      key={String(source.id === choosingFor)}
      of={source}
      startsOpen={source.id === choosingFor}
      onClosed={() => setChoosingFor(undefined)}
    />
  );
  const action = (
    <Action label="Add source" kind="primary" run={create} onClosed={chooseNext}>
      <div className="pair">
        <Input label="Id" name="id" required hint="Starts each tool’s name." />
        <Select label="Type" name="type" options={types} />
      </div>
      <SourceFields />
      <GrantFields />
      <Checkbox label="Expose all its tools" name="all" hint="Otherwise, choose them next." defaultChecked />
    </Action>
  );
  return (
    <Section
      title="Tool sources"
      lead="Your own tools, behind the same sign-in, limits and ledger."
      actions={action}
    >
      <OpenByUpgrade sources={sources} />
      <Table
        label="Source list"
        rows={sources}
        empty={
          <Empty title="No tool sources">
            Add an MCP server or an OpenAPI service, and its tools join the catalog.
          </Empty>
        }
        columns={[
          ['Source', ({ id, url }) => <Named name={id} note={url} />],
          ['Status', (source) => <SourceStatus of={source} />],
          [
            'Tools',
            ({ found, skipped, price }) => (
              <Named
                name={`${found.filter(({ exposed }) => exposed).length} of ${found.length}`}
                note={`${dollars(price)} a call${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}`}
              />
            ),
          ],
          ['Open to', (source) => <OpenTo of={source} />],
          ['', (source) => <SourceActions of={source} toolsButton={toolsButton(source)} />],
        ]}
      />
    </Section>
  );
}

function SourceStatus({ of: { id, auth, error, refreshed_at } }: { of: Source }): ReactNode {
  if (auth?.type === 'oauth' && !refreshed_at)
    return (
      <Named
        name={<Status of="pending" />}
        note={<Link to={`/connections/${id}`}>Connect your account</Link>}
      />
    );
  return (
    <Named
      name={<Status of={error ? 'failing' : refreshed_at ? 'ok' : 'pending'} />}
      note={refreshed_at && <When at={refreshed_at} />}
    />
  );
}

function SourceActions({ of, toolsButton }: { of: Source; toolsButton: ReactNode }): ReactNode {
  const params = { path: { source_id: of.id } };
  return (
    <>
      <PanelButton label="Report" title={`Import of ${of.id}`}>
        <Report of={of} />
      </PanelButton>
      {!of.from_config && (
        <>
          {toolsButton}
          <SourceGrants of={of} />
          <Edit title={`Edit ${of.id}`} read={sourceIn} save={(body) => api.PATCH(route, { params, body })}>
            <SourceFields of={of} />
          </Edit>
          <Action
            label="Remove"
            title={`Remove ${of.id}?`}
            kind="danger"
            run={() => api.DELETE(route, { params })}
          >
            <p>Its tools leave the catalog, and the own keys and connections stored for it are deleted.</p>
          </Action>
        </>
      )}
    </>
  );
}

function Report({ of }: { of: Source }): ReactNode {
  return (
    <div className="stack">
      <Problem error={of.error ? { message: of.error } : undefined} />
      {of.from_config && (
        <p className="notice">This source comes from the YAML file, and is changed there.</p>
      )}
      <div className="row">
        <Action
          label="Refresh now"
          run={() => api.POST(`${route}/refresh`, { params: { path: { source_id: of.id } } })}
        >
          <p>Its list is read again. Any change goes to the audit log.</p>
        </Action>
      </div>
      <Table
        label="Skipped"
        rows={of.skipped}
        empty={null}
        columns={[['Skipped', ({ name, cause }) => <Named name={name} note={cause} />]]}
      />
      <Table
        label="Found"
        rows={of.found}
        empty={<Empty title="No tools were found" />}
        columns={[
          [
            'Tool',
            ({ tool, read_only }) => (
              <Named name={tool} note={read_only ? 'Read-only' : 'May change things'} />
            ),
          ],
          ['Status', ({ exposed }) => <Status of={exposed ? 'available' : 'hidden'} />],
          ['Price>', ({ price }) => <Money amount={price} />],
        ]}
      />
    </div>
  );
}

function SourceFields({ of }: { of?: Source }): ReactNode {
  const kept = of?.header_names.length
    ? `Leave it empty to keep ${of.header_names.join(', ')}.`
    : 'One on each line. They are stored encrypted.';
  return (
    <>
      <Input label="Address" name="url" type="url" required defaultValue={of?.url} />
      {of?.type !== 'mcp' && (
        <Input
          label="Base address"
          name="base_url"
          type="url"
          defaultValue={of?.base_url ?? ''}
          hint="For OpenAPI, if it is not the document’s first server."
        />
      )}
      <TextArea label="Headers" name="headers" rows={2} placeholder="Authorization: Bearer …" hint={kept} />
      <SourceAuthFields of={of} />
      <Input
        label="Price of a call (USD)"
        name="price"
        required
        inputMode="decimal"
        defaultValue={toAmountText(of?.price)}
      />
      {of?.type !== 'openapi' && (
        <>
          <Checkbox
            label="Offer its resources"
            name="resources"
            hint="For an MCP server."
            defaultChecked={of?.resources}
          />
          <Checkbox
            label="Offer its prompts"
            name="prompts"
            hint="For an MCP server."
            defaultChecked={of?.prompts}
          />
        </>
      )}
    </>
  );
}

function sourceIn(filled: Filled): Omit<RequestBody<'router.tool-sources.create'>, 'id' | 'type'> {
  const lines = filled
    .text('headers')
    .split('\n')
    .filter((line) => line.trim() !== '');
  const headers = Object.fromEntries(
    lines.map((line) => line.split(/:(.*)/)).map(([name = '', value = '']) => [name.trim(), value]),
  );
  return {
    url: filled.text('url'),
    base_url: filled.optional('base_url'),
    price: filled.text('price'),
    resources: filled.isChecked('resources'),
    prompts: filled.isChecked('prompts'),
    ...sourceAuthIn(filled),
    ...(lines.length > 0 && { headers }),
  };
}
