import type { Tool } from '@toolbooth/client';
import { useData } from '../api/queries';
import { useProjects } from '../shell/projects';

export function useTools(): Tool[] {
  return useData('/v1/tools', { headers: useProjects().headers });
}
