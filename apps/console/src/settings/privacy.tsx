import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useData } from '../api/queries';
import { Edit } from '../ui/actions';
import { Checkbox, Input } from '../ui/fields';
import { Facts, Section } from '../ui/page';

export function Privacy(): ReactNode {
  const route = '/v1/organizations/{organization_id}';
  const { id, name, store_arguments, store_results } = useData(route);
  const action = (
    <Edit
      needs="owner"
      title="Edit the organization"
      read={(filled) => ({
        name: filled.text('name'),
        store_arguments: filled.isChecked('store_arguments'),
        store_results: filled.isChecked('store_results'),
      })}
      save={(body) => api.PATCH(route, { body })}
    >
      <Input label="Name" name="name" required defaultValue={name} />
      <Checkbox
        label="Keep arguments with activity"
        name="store_arguments"
        hint="Every member can then read them."
        defaultChecked={store_arguments}
      />
      <Checkbox label="Keep results with activity" name="store_results" defaultChecked={store_results} />
    </Edit>
  );
  return (
    <Section title="Privacy" lead="What is kept of this organization’s calls." actions={action}>
      <div className="card">
        <Facts
          facts={[
            [
              'Organization',
              <>
                {name} <code>{id}</code>
              </>,
            ],
            [
              'Arguments',
              store_arguments
                ? 'Kept with activity, except for people and company lookups.'
                : 'Not kept. Activity holds only what was called, when, and its cost.',
            ],
            [
              'Results',
              store_results
                ? 'Kept with activity, except for people and company lookups.'
                : 'Not kept with activity.',
            ],
            ['Job results', 'Kept for 7 days. A job’s arguments are erased when it ends.'],
            [
              'Other results',
              'Kept for 24 hours if the call had an idempotency key or asked for the cache, and for an hour if it came in pages.',
            ],
          ]}
        />
      </div>
    </Section>
  );
}
