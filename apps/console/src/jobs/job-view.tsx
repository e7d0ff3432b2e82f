import { useSuspenseQuery } from '@tanstack/react-query';
import type { Job } from '@toolbooth/client';
import type { ReactNode } from 'react';
import { api, exactBodyOf } from '../api/client';
import { queries } from '../api/queries';
import type { ProjectHeaders } from '../shell/projects';
import { ResultView } from '../tools/result-view';
import { Action } from '../ui/actions';
import { Problem } from '../ui/states';
import { count, Money, Status } from '../ui/values';
import { JobRequest } from './job-request';

export const LIVE_MS = 1000;

/** As far as this tab has seen. */
export function hasJobEnded(id: string): boolean {
  return (queries.getQueryData<Job>(['job', id])?.status ?? 'running') !== 'running';
}

export function JobView({ id, headers }: { id: string; headers: ProjectHeaders }): ReactNode {
  const job = useSuspenseQuery({
    queryKey: ['job', id],
    queryFn: () =>
      exactBodyOf<Job>(
        api.GET('/v1/tools/jobs/{id}', { params: { path: { id } }, headers, parseAs: 'text' }),
      ),
    refetchInterval: ({ state }) => state.data?.status === 'running' && LIVE_MS,
  }).data;
  if (job.status === 'completed') return <ResultView answer={job} />;
  return (
    <>
      <div className="card row">
        <JobStatus job={job} />
        {job.usage && (
          <span>
            Charged <Money amount={job.usage.charged} />
          </span>
        )}
        <CancelJob job={job} headers={headers} />
      </div>
      <Problem error={job.error} />
      {job.status === 'running' && <JobRequest id={id} headers={headers} />}
    </>
  );
}

export interface Standing extends Pick<Job, 'id' | 'status'> {
  progress?: Job['progress'] | null;
}

export function JobStatus({ job: { status, progress } }: { job: Standing }): ReactNode {
  if (status !== 'running') return <Status of={status} />;
  if (progress?.stage) return <Status of={progress.stage} />;
  const { done, total } = progress ?? {};
  return (
    <span className="progress">
      <Status of={status} />
      <progress aria-label="Progress" max={total} value={total ? done : undefined} />
      {done !== undefined && `${count(done)}${total ? ` of ${count(total)}` : ' done'}`}
    </span>
  );
}

/** Without `headers`, it acts for the organization. */
export function CancelJob({
  job: { id, status },
  headers,
}: {
  job: Standing;
  headers: ProjectHeaders | undefined;
}): ReactNode {
  if (status !== 'running') return null;
  return (
    <Action
      label="Cancel job"
      kind="danger"
      run={() =>
        headers
          ? api.DELETE('/v1/tools/jobs/{id}', { params: { path: { id } }, headers })
          : api.DELETE('/v1/organizations/{organization_id}/jobs/{job_id}', {
              params: { path: { job_id: id } },
            })
      }
    >
      <p>Work that the provider has done, or cannot stop, is still charged.</p>
    </Action>
  );
}
