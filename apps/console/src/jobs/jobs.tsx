import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type Pages, usePages } from '../api/queries';
import { CannotCall, type ProjectHeaders, useProjects } from '../shell/projects';
import { useSession } from '../shell/session';
import { When } from '../ui/dates';
import { PanelButton } from '../ui/dialogs';
import { ChoiceFilter, useFilters } from '../ui/filters';
import { Page } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { Money, Named, Nothing } from '../ui/values';
import { JobRequest } from './job-request';
import { CancelJob, JobStatus, JobView, LIVE_MS, type Standing } from './job-view';

interface ListedJob extends Standing {
  tool: string;
  project_id?: string;
  created_at: string;
  provider: string;
  served_by?: string | null;
  usage?: { charged: number } | null;
}

export function Jobs(): ReactNode {
  const { current, headers: ownHeaders } = useProjects();
  const { can } = useSession();
  const showsAll = useFilters('of').of === 'all' && can('admin');
  const headers = showsAll ? undefined : ownHeaders;
  const whose = headers ? 'This project’s' : 'This organization’s';
  return (
    <Page
      title="Jobs"
      lead={`${whose} crawls, research, browser tasks and images. Results are kept for 7 days.`}
      actions={
        ownHeaders &&
        can('admin') && (
          <ChoiceFilter name="of" label="Jobs of" unset="This project" options={[['all', 'All projects']]} />
        )
      }
    >
      <Loads key={showsAll ? 'all' : current?.id}>
        {headers || can('admin') ? <JobList headers={headers} /> : <CannotCall />}
      </Loads>
    </Page>
  );
}

/** Without `headers`, as for an admin who asks or an operator from outside, it lists the organization's jobs and shows no results. */
function JobList({ headers }: { headers: ProjectHeaders | undefined }): ReactNode {
  const { nameOf } = useProjects();
  const route = headers ? '/v1/tools/jobs' : '/v1/organizations/{organization_id}/jobs';
  const jobs: Pages<ListedJob> = usePages(route, {
    query: { limit: 50 },
    headers,
    refetchInterval: 2 * LIVE_MS,
  });
  const buttons = (job: ListedJob): ReactNode => (
    <>
      <CancelJob job={job} headers={headers} />
      {(headers ?? job.status === 'running') && (
        <PanelButton label="View" title={job.tool}>
          <div className="stack">
            {headers ? (
              <JobView id={job.id} headers={headers} />
            ) : (
              <JobRequest id={job.id} headers={headers} />
            )}
          </div>
        </PanelButton>
      )}
    </>
  );
  return (
    <Table
      label="Job list"
      rows={jobs}
      empty={
        <Empty title="No jobs in the last 7 days">
          {headers && (
            <>
              Start one with <Link to="/tools/web_crawl">a crawl</Link>.
            </>
          )}
        </Empty>
      }
      columns={[
        [
          'Job',
          ({ tool, id, project_id }) => (
            <Named name={tool} note={project_id ? `${id} in ${nameOf(project_id)}` : id} />
          ),
        ],
        ['Status', (job) => <JobStatus job={job} />],
        ['Started', (job) => <When at={job.created_at} />],
        ['Provider', (job) => job.served_by ?? job.provider],
        ['Charged>', ({ usage }) => (usage ? <Money amount={usage.charged} /> : <Nothing />)],
        ['', buttons],
      ]}
    />
  );
}
