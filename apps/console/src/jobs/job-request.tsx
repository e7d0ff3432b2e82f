import { useQuery } from '@tanstack/react-query';
import type { DataOf } from '@toolbooth/client';
import type { ReactNode } from 'react';
import { hasCode } from '../api/api-error';
import { api, exactBodyOf } from '../api/client';
import type { ProjectHeaders } from '../shell/projects';
import { useSession } from '../shell/session';
import { Json } from '../ui/code';
import { Problem } from '../ui/states';

/** What a running job was asked. An admin sees any job's, and a member those that they started. */
export function JobRequest({
  id: job_id,
  headers,
}: {
  id: string;
  headers: ProjectHeaders | undefined;
}): ReactNode {
  const { can } = useSession();
  const path = { job_id };
  const { data, error } = useQuery({
    queryKey: ['job request', job_id],
    queryFn: () =>
      exactBodyOf<{ data: DataOf<'jobs.requests.get'> }>(
        can('admin')
          ? api.GET('/v1/organizations/{organization_id}/jobs/{job_id}', {
              params: { path },
              parseAs: 'text',
            })
          : api.GET('/v1/tools/jobs/{job_id}/request', { params: { path }, headers, parseAs: 'text' }),
      ),
  });
  if (hasCode(error, 'forbidden'))
    return <p className="quiet">Only whoever started it, and admins, see what it was asked.</p>;
  const { arguments: args, requested_by: by } = data?.data ?? {};
  if (!args) return <Problem error={error} />;
  return (
    <>
      <h3>Asked{by && ` by ${by.label}`}</h3>
      <Json value={args} />
    </>
  );
}
