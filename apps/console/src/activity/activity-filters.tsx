import type { ReactNode } from 'react';
import { useAll, useData } from '../api/queries';
import { useProjects } from '../shell/projects';
import { endOfDay, startOfDay } from '../ui/dates';
import type { Options } from '../ui/fields';
import { ChoiceFilter, FilterBar, type Query, TextFilter, useFilters } from '../ui/filters';
import { inWords } from '../ui/values';

/** The filters in the address, as the API takes them. */
export function useActivityQuery(): Query {
  const { from, to, ...others } = useFilters(
    'id',
    'tool',
    'provider',
    'source',
    'status',
    'billing_mode',
    'project_id',
    'key_id',
    'user',
    'tag',
    'from',
    'to',
  );
  return { ...others, from: from && startOfDay(from), to: to && endOfDay(to) };
}

export function ActivityFilters(): ReactNode {
  const projects = useProjects().all;
  const keys = useAll('/v1/organizations/{organization_id}/keys');
  const choices = useData('/v1/organizations/{organization_id}/activity-choices');
  return (
    <FilterBar>
      <ChoiceFilter name="tool" label="Tool" options={asOptions(choices.tools)} />
      <ChoiceFilter name="provider" label="Provider" options={asOptions(choices.providers)} />
      <ChoiceFilter name="source" label="Source" options={asOptions(choices.sources)} />
      <ChoiceFilter
        name="status"
        label="Status"
        options={['completed', 'failed', 'cancelled', 'refused'].map((status) => [status, inWords(status)])}
      />
      <ChoiceFilter
        name="billing_mode"
        label="Billing"
        options={[
          ['credits', 'Credits'],
          ['byok', 'Own key'],
        ]}
      />
      <ChoiceFilter
        name="project_id"
        label="In project"
        options={projects.map(({ id, name }) => [id, name])}
      />
      <ChoiceFilter
        name="key_id"
        label="Key"
        options={keys.map(({ id, name, hint }) => [id, `${name} (${hint.slice(-5)})`])}
      />
      {choices.users.length > 0 && (
        <ChoiceFilter name="user" label="User" options={asOptions(choices.users)} />
      )}
      {choices.tags.length > 0 && <ChoiceFilter name="tag" label="Tag" options={asOptions(choices.tags)} />}
      <TextFilter name="id" label="Call id" />
      <TextFilter name="from" label="From" type="date" />
      <TextFilter name="to" label="To" type="date" />
    </FilterBar>
  );
}

function asOptions(values: string[]): Options {
  return values.map((value) => [value, value]);
}
