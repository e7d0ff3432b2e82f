import type { ReactNode } from 'react';
import { ProjectMembers } from '../access/project-members';
import { RulesLink } from '../access/rules-link';
import { api, type RequestBody } from '../api/client';
import { type Project, useProjects } from '../shell/projects';
import { Action, Edit } from '../ui/actions';
import { When } from '../ui/dates';
import { Checkbox, Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { LimitFields, limitIn, Spent } from '../ui/limits';
import { Section } from '../ui/page';
import { SlugField } from '../ui/slug-field';
import { Table } from '../ui/table';
import { Named, Status } from '../ui/values';

export function Projects(): ReactNode {
  const create = (filled: Filled): Promise<unknown> =>
    api.POST('/v1/organizations/{organization_id}/projects', { body: projectIn(filled) });
  const edit = (project: Project): ReactNode => (
    <Edit
      needs="admin"
      title={`Edit ${project.name}`}
      read={(filled) => ({ ...projectIn(filled), archived: filled.isChecked('archived') })}
      save={(body) =>
        api.PATCH('/v1/organizations/{organization_id}/projects/{project_id}', {
          params: { path: { project_id: project.id } },
          body,
        })
      }
    >
      <ProjectFields of={project} />
      {(!project.is_default || project.archived) && (
        <Checkbox
          label="Archived"
          name="archived"
          hint="Its keys and apps stop working until it is restored."
          defaultChecked={project.archived}
        />
      )}
    </Edit>
  );
  return (
    <Section
      title="Projects"
      lead="Each key and app spends from one project."
      actions={
        <Action label="Create project" kind="primary" needs="admin" run={create}>
          <ProjectFields />
        </Action>
      }
    >
      <Table
        label="Project list"
        rows={useProjects().all}
        empty={null}
        columns={[
          ['Project', ({ name, slug, id }) => <Named name={name} note={slug ? `${slug} · ${id}` : id} />],
          [
            'Status',
            ({ archived, is_default }) => (
              <Status of={archived ? 'archived' : is_default ? 'default' : 'active'} />
            ),
          ],
          ['Open to', ({ restricted }) => (restricted ? 'Its members' : 'Everyone')],
          ['Rules', (project) => <RulesLink of={project} />],
          ['Created', (project) => <When at={project.created_at} dayOnly />],
          ['Spent>', (project) => <Spent by={project} />],
          [
            '',
            (project) => (
              <>
                <ProjectMembers of={project} />
                {edit(project)}
              </>
            ),
          ],
        ]}
      />
    </Section>
  );
}

function projectIn(filled: Filled): RequestBody<'auth.projects.create'> {
  return { name: filled.text('name'), slug: filled.optional('slug'), ...limitIn(filled) };
}

function ProjectFields({ of }: { of?: Project }): ReactNode {
  return (
    <>
      <Input label="Name" name="name" required defaultValue={of?.name} />
      <SlugField slug={of?.slug} />
      <LimitFields of={of} />
    </>
  );
}
