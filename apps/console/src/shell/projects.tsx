import { createContext, type ReactNode, startTransition, use, useState } from 'react';
import type { ItemOf } from '../api/client';
import { useAll } from '../api/queries';
import { Empty } from '../ui/states';
import { recall, remember } from './remembered';
import { useOrganizationId, useSession } from './session';

export type Project = ItemOf<'auth.projects.list'>;
export type ProjectHeaders = Record<string, string>;

interface Choice {
  chosenId: string | null;
  choose: (id: string) => void;
}

interface Projects {
  all: Project[];
  /** Those that are not archived. */
  active: Project[];
  current: Project | undefined;
  choose: Choice['choose'];
  /** Bills a call to the current project. Undefined if this person cannot make calls here. */
  headers: ProjectHeaders | undefined;
  nameOf: (id: string) => string;
}

const ChoiceContext = createContext<Choice>({ chosenId: null, choose: () => undefined });

export function ProjectProvider({ children }: { children: ReactNode }): ReactNode {
  const name = `project.${useOrganizationId()}`;
  const [chosenId, setChosenId] = useState(() => recall(name));
  const choose = (id: string): void => {
    remember(name, id);
    startTransition(() => setChosenId(id));
  };
  return <ChoiceContext value={{ chosenId, choose }}>{children}</ChoiceContext>;
}

export function useProjects(): Projects {
  const { chosenId, choose } = use(ChoiceContext);
  const { isMember } = useSession();
  const all = useAll('/v1/organizations/{organization_id}/projects');
  const active = all.filter(({ archived }) => !archived);
  const current =
    active.find(({ id }) => id === chosenId) ?? active.find(({ is_default }) => is_default) ?? active[0];
  return {
    all,
    active,
    current,
    choose,
    headers: isMember && current ? { 'x-toolbooth-project': current.id } : undefined,
    nameOf: (id) => all.find((each) => each.id === id)?.name ?? 'Another project',
  };
}

/** Why `headers` is undefined. */
export function CannotCall(): ReactNode {
  return useSession().isMember ? (
    <Empty title="No project is open to you">An admin can create or restore one under Settings.</Empty>
  ) : (
    <Empty title="Only members run tools">
      You are here as an operator. This organization’s calls are under Activity.
    </Empty>
  );
}
