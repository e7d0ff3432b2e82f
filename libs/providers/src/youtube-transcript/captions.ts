import { decodeHTMLStrict } from 'entities';
import type { Track } from './wire.js';

const CAPTION_LINE = /<text\b[^<>]*>([^<]*)/g;
const STYLE_TAG = /<\/?(?:b|i|u|em|strong|font|span|br)(?:\s[^<>]*)?\/?>/gi;

export function baseLanguage(code: string): string {
  return code.toLowerCase().replace(/[-_].*/, '');
}

/** The language asked for, then any region of it, then English, then any. Written captions beat automatic ones. */
export function chooseTrack(tracks: Track[], language: string): Track | undefined {
  const ranked = tracks.toSorted((one, other) => Number(one.kind === 'asr') - Number(other.kind === 'asr'));
  return (
    ranked.find(({ languageCode }) => languageCode.toLowerCase() === language.toLowerCase()) ??
    ranked.find(({ languageCode }) => baseLanguage(languageCode) === baseLanguage(language)) ??
    ranked.find(({ languageCode }) => baseLanguage(languageCode) === 'en') ??
    ranked[0]
  );
}

/** Only the signed query is taken from the track's URL, never its host. Without `fmt` the answer is plain XML. */
export function captionsPath({ baseUrl }: Track): string {
  const { searchParams } = new URL(baseUrl);
  searchParams.delete('fmt');
  return `/api/timedtext?${searchParams.toString()}`;
}

/** Each line is HTML inside XML, so it is escaped twice. */
export function captionsText(xml: string): string {
  const html = Array.from(xml.matchAll(CAPTION_LINE), ([, line = '']) => decodeHTMLStrict(line)).join(' ');
  return decodeHTMLStrict(html).replace(STYLE_TAG, '').replace(/\s+/g, ' ').trim();
}
