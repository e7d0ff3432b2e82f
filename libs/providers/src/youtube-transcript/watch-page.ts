import { ProviderFailure } from '../core/provider-failure.js';

interface WatchPage {
  playerKey: string;
  /** The player's answer has no date. */
  publishedAt: string | undefined;
}

export function readWatchPage(html: string): WatchPage {
  const playerKey = /"INNERTUBE_API_KEY":\s?"([^"]{1,200})"/.exec(html)?.[1];
  if (playerKey === undefined) {
    throw html.includes('g-recaptcha')
      ? new ProviderFailure('rate_limited', 'YouTube asks this server for a CAPTCHA.')
      : new ProviderFailure(
          'unreadable_answer',
          "YouTube answered with something other than the video's page.",
        );
  }
  const date = /(?:"publishDate":\s?|<meta itemprop="datePublished" content=)"(\d{4}-[^"]{1,40})"/.exec(html);
  return { playerKey, publishedAt: date?.[1] };
}
