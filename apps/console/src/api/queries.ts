import { QueryClient, useSuspenseInfiniteQuery, useSuspenseQuery } from '@tanstack/react-query';
import type { ClientPathsWithMethod, MethodResponse } from 'openapi-fetch';
import { useEffect } from 'react';
import { api, bodyOf } from './client';
import type { Routes } from './routes';

// In its default mode the library holds a request while offline, and sends it after the person has given up.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', refetchOnReconnect: true, retry: false, staleTime: 1000 },
    mutations: { networkMode: 'always' },
  },
});

/** Reads again whatever is on screen. */
export function refresh(): Promise<void> {
  return queries.invalidateQueries();
}

export function useRefreshEvery(ms: number | false): void {
  useEffect(() => {
    if (ms === false) return;
    const timer = setInterval(() => {
      if (!document.hidden) void queries.refetchQueries({ type: 'active' }, { cancelRefetch: false });
    }, ms);
    return () => clearInterval(timer);
  }, [ms]);
}

export interface Pages<Item> {
  items: Item[];
  /** Set while there is another page. */
  more?: { load: () => void; isLoading: boolean; error: Error | null };
}

type Route = ClientPathsWithMethod<typeof api, 'get'>;
type DataAt<At extends Route> =
  MethodResponse<typeof api, 'get', At> extends { data: infer Data } ? Data : never;
type ItemAt<At extends Route> = DataAt<At> extends (infer Item)[] ? Item : never;

type ReadOptions<At extends Route> = Routes[At]['get']['parameters'] & {
  headers?: Record<string, string>;
  refetchInterval?: number;
  /** What was read under another version is never shown. */
  version?: number;
};

export interface PageOf<Item> {
  data: Item[];
  next_cursor: string | null;
}

/** Untyped, since the compiler cannot follow a route that is a type parameter. The hooks below carry the types. */
function read<Body>(route: Route, options?: object, paging?: object): Promise<Body> {
  const { path, query, headers } = { ...options } as Record<string, object | undefined>;
  const init = { params: { path, query: { ...query, ...paging } }, headers };
  return bodyOf(api.GET(route, init as never));
}

export function useData<At extends Route>(route: At, options?: ReadOptions<At>): DataAt<At> {
  return useSuspenseQuery({
    queryKey: [route, options],
    queryFn: () => read<{ data: DataAt<At> }>(route, options),
    refetchInterval: options?.refetchInterval,
  }).data.data;
}

export function usePages<At extends Route>(route: At, options?: ReadOptions<At>): Pages<ItemAt<At>> {
  const readPage = (cursor?: string): Promise<PageOf<ItemAt<At>>> => read(route, options, { cursor });
  return usePagesOf([route, options, 'pages'], readPage, options?.refetchInterval);
}

/** For a list whose pages take more than a plain request. */
export function usePagesOf<Item>(
  key: unknown[],
  readPage: (cursor?: string) => Promise<PageOf<Item>>,
  refetchInterval?: number,
): Pages<Item> {
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage, isFetchNextPageError } =
    useSuspenseInfiniteQuery({
      queryKey: key,
      queryFn: ({ pageParam }) => readPage(pageParam),
      initialPageParam: undefined as string | undefined,
      getNextPageParam: (page) => page.next_cursor ?? undefined,
      refetchInterval,
    });
  const more = {
    load: () => void fetchNextPage({ cancelRefetch: !isFetchingNextPage }),
    isLoading: isFetchingNextPage,
    error: isFetchNextPageError ? error : null,
  };
  return { items: data.pages.flatMap((page) => page.data), more: hasNextPage ? more : undefined };
}

/** Every page at once, for totals and for lists to choose from. */
export function useAll<At extends Route>(route: At, options?: ReadOptions<At>): ItemAt<At>[] {
  const readAll = async (cursor?: string): Promise<ItemAt<At>[]> => {
    const paging = { cursor, limit: 1000 };
    const { data, next_cursor: next } = await read<PageOf<ItemAt<At>>>(route, options, paging);
    return next === null ? data : [...data, ...(await readAll(next))];
  };
  return useSuspenseQuery({ queryKey: [route, options, 'all'], queryFn: () => readAll() }).data;
}
