import type { ReactNode } from 'react';
import { api } from '../api/client';
import { type Project, useOrganization, useProjects } from '../shell/workspace';
import { Action } from '../ui/dialogs';
import { Checkbox, type Filled, Input } from '../ui/fields';
import { LimitFields, limitIn, Spent } from '../ui/limits';
import { Section } from '../ui/page';
import { Table } from '../ui/table';
import { Named, Status, When } from '../ui/values';

export function Projects(): ReactNode {
  const { path, isAdmin } = useOrganization();
  const create = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/organizations/{organization_id}/projects', {
      params: { path },
      body: { name: filled.text('name'), ...limitIn(filled) },
    });
  const update = (project_id: string, filled: Filled): Promise<unknown> =>
    api.PATCH('/v1/organizations/{organization_id}/projects/{project_id}', {
      params: { path: { ...path, project_id } },
      body: { name: filled.text('name'), archived: filled.isChecked('archived'), ...limitIn(filled) },
    });
  const edit = (project: Project): ReactNode => (
    <Action
      label="Edit"
      title={`Edit ${project.name}`}
      confirm="Save"
      run={(filled) => update(project.id, filled)}
    >
      <ProjectFields of={project} />
      {!project.is_default && (
        <Checkbox
          label="Archived"
          name="archived"
          hint="Its keys and apps stop working until it is restored."
          defaultChecked={project.archived}
        />
      )}
    </Action>
  );
  return (
    <Section
      title="Projects"
      lead="Each key and app spends from one project."
      actions={
        isAdmin && (
          <Action label="Create project" kind="primary" run={create}>
            <ProjectFields />
          </Action>
        )
      }
    >
      <Table
        label="Project list"
        rows={useProjects().all}
        empty={null}
        columns={[
          ['Project', ({ name, id }) => <Named name={name} note={id} />],
          [
            'Status',
            ({ archived, is_default }) => (
              <Status of={archived ? 'archived' : is_default ? 'default' : 'active'} />
            ),
          ],
          ['Created', (project) => <When at={project.created_at} dayOnly />],
          ['Spent>', (project) => <Spent by={project} />],
          ['', (project) => isAdmin && edit(project)],
        ]}
      />
    </Section>
  );
}

function ProjectFields({ of }: { of?: Project }): ReactNode {
  return (
    <>
      <Input label="Name" name="name" required defaultValue={of?.name} />
      <LimitFields of={of} />
    </>
  );
}
