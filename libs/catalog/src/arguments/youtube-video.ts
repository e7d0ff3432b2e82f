import { isWithinDomain, MAX_URL_CHARS, toWebUrl } from './addresses.js';
import { normalized } from './fields.js';

const VIDEO_ID = /^[\w-]{11}$/;
const VIDEO_PATH = /^\/(?:shorts|embed|live|v|watch)\/(?!videoseries|live_stream)([^/]+)/;

export function toVideoId(written: string): string | undefined {
  if (VIDEO_ID.test(written)) return written;
  const url = toWebUrl(written);
  const id = url && idIn(url);
  return id && VIDEO_ID.test(id) ? id : undefined;
}

function idIn({ hostname, pathname, searchParams }: URL): string | undefined {
  if (isWithinDomain(hostname, 'youtu.be')) return pathname.split(/[/&]/)[1];
  if (!isWithinDomain(hostname, 'youtube.com') && !isWithinDomain(hostname, 'youtube-nocookie.com'))
    return undefined;
  return searchParams.get('v')?.split('?')[0] ?? VIDEO_PATH.exec(pathname)?.[1];
}

export const youTubeVideoId = normalized(
  MAX_URL_CHARS,
  toVideoId,
  'Must be the URL of a YouTube video, or its 11-character id.',
);
