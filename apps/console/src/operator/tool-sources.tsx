import type { ReactNode } from 'react';
import { api, hooks, type ItemOf } from '../api/client';
import { Action, PanelButton } from '../ui/dialogs';
import { Checkbox, type Filled, Input, Select, TextArea } from '../ui/fields';
import { Section } from '../ui/page';
import { Empty, Problem } from '../ui/states';
import { Table } from '../ui/table';
import { Money, Named, Status, When } from '../ui/values';

type Source = ItemOf<'router.tool-sources.list'>;

const route = '/v1/admin/tool-sources/{source_id}';
const types = [
  ['mcp', 'MCP server'],
  ['openapi', 'OpenAPI document'],
] as const;

export function ToolSources(): ReactNode {
  const sources = hooks.useSuspenseQuery('get', '/v1/admin/tool-sources').data.data;
  const create = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/admin/tool-sources', {
      body: {
        id: filled.text('id'),
        type: filled.text('type') as Source['type'],
        ...sourceIn(filled),
        tools: filled.isChecked('all') ? null : [],
      },
    });
  const action = (
    <Action label="Add source" kind="primary" run={create}>
      <div className="pair">
        <Input label="Id" name="id" required hint="Starts each tool’s name." />
        <Select label="Type" name="type" options={types} />
      </div>
      <SourceFields />
      <Checkbox label="Expose all its tools" name="all" hint="Otherwise, choose them next." defaultChecked />
    </Action>
  );
  return (
    <Section
      title="Tool sources"
      lead="Your own tools, behind the same sign-in, limits and ledger."
      actions={action}
    >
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
          [
            'Status',
            ({ error, refreshed_at }) => <Status of={error ? 'failing' : refreshed_at ? 'ok' : 'pending'} />,
          ],
          [
            'Tools',
            ({ found, skipped }) => (
              <Named
                name={`${found.filter(({ exposed }) => exposed).length} of ${found.length}`}
                note={skipped.length > 0 && `${skipped.length} skipped`}
              />
            ),
          ],
          ['Refreshed', (source) => <When at={source.refreshed_at} />],
          ['Price>', ({ price }) => <Money amount={price} />],
          ['', (source) => <SourceActions of={source} />],
        ]}
      />
    </Section>
  );
}

function SourceActions({ of }: { of: Source }): ReactNode {
  const params = { path: { source_id: of.id } };
  const expose = (filled: Filled): Promise<unknown> => {
    const prices = Object.fromEntries(
      of.found
        .map(({ name }) => [name, filled.text(`price ${name}`)] as const)
        .filter(([, price]) => price !== ''),
    );
    const chosen = filled.all('tools');
    return api.PATCH(route, {
      params,
      body: { prices, tools: of.tools === null && chosen.length === of.found.length ? null : chosen },
    });
  };
  return (
    <>
      <PanelButton label="Report" title={`Import of ${of.id}`}>
        <Report of={of} />
      </PanelButton>
      {!of.from_config && (
        <>
          <Action label="Tools" title={`Tools of ${of.id}`} confirm="Save" run={expose}>
            {of.found.map(({ name, title, exposed, price }) => (
              <div key={name} className="priced">
                <Checkbox
                  label={name}
                  hint={title !== name && title}
                  name="tools"
                  value={name}
                  defaultChecked={exposed}
                />
                <input
                  name={`price ${name}`}
                  aria-label={`Price of ${name} (USD)`}
                  inputMode="decimal"
                  placeholder={String(of.price)}
                  defaultValue={price === of.price ? '' : price}
                />
              </div>
            ))}
          </Action>
          <Action
            label="Edit"
            title={`Edit ${of.id}`}
            confirm="Save"
            run={(filled) => api.PATCH(route, { params, body: sourceIn(filled) })}
          >
            <SourceFields of={of} />
          </Action>
          <Action
            label="Remove"
            title={`Remove ${of.id}?`}
            kind="danger"
            run={() => api.DELETE(route, { params })}
          >
            <p>Its tools leave the catalog, and the own keys stored for it are deleted.</p>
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
      <Input
        label="Price of a call (USD)"
        name="price"
        required
        inputMode="decimal"
        defaultValue={of?.price}
      />
    </>
  );
}

function sourceIn(filled: Filled): {
  url: string;
  base_url: string | null;
  price: string;
  headers?: Record<string, string>;
} {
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
    ...(lines.length > 0 && { headers }),
  };
}
