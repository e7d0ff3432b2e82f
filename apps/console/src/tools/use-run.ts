import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { type Answer, type Job, stringifyJson } from '@toolbooth/client';
import { useRef } from 'react';
import { ApiError, isOutcomeUnknown } from '../api/api-error';
import { api, exactBodyOf, newIdempotencyKey } from '../api/client';
import { refresh } from '../api/queries';
import { hasJobEnded } from '../jobs/job-view';
import type { ProjectHeaders } from '../shell/projects';
import type { Call } from './snippets';

interface Run {
  body: Call['body'];
  /** The project that it is billed to, which alone can read its job. */
  headers: ProjectHeaders;
}

interface Outcome {
  answer?: Answer | Job;
  /** Set instead if the tool first needs the person's own account. */
  connectUrl?: string;
}

interface Sent {
  request: string;
  idempotencyKey: string;
  jobId?: string;
}

/** Calls a tool. While a call's outcome is open, running it again gives that call, and costs nothing more. */
export function useRun(tool: string): UseMutationResult<Outcome, Error, Run> {
  const open = useRef<Sent>(undefined);

  const run = async ({ body, headers }: Run): Promise<Outcome> => {
    const request = stringifyJson({ body, headers });
    const earlier = open.current;
    const isRepeat = earlier?.request === request && !(earlier.jobId && hasJobEnded(earlier.jobId));
    const sent = isRepeat ? earlier : { request, idempotencyKey: newIdempotencyKey() };
    open.current = sent;
    try {
      const params = { path: { tool }, header: { 'Idempotency-Key': sent.idempotencyKey } };
      const answer = await exactBodyOf<Answer | Job>(
        api.POST('/v1/tools/{tool}', { params, headers, body, parseAs: 'text' }),
      );
      open.current = 'status' in answer ? { ...sent, jobId: answer.id } : undefined;
      return { answer };
    } catch (error) {
      void refresh();
      if (isOutcomeUnknown(error))
        throw new Error(`${(error as Error).message} Running it again unchanged is not charged twice.`, {
          cause: error,
        });
      open.current = undefined;
      if (error instanceof ApiError && error.connectUrl) return { connectUrl: error.connectUrl };
      throw error;
    }
  };
  return useMutation({ mutationFn: run });
}
