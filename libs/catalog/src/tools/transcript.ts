import { z } from 'zod';
import { optional } from '../arguments/fields.js';
import { languageCode } from '../arguments/language.js';
import { youTubeVideoId } from '../arguments/youtube-video.js';
import { defineTool } from '../define-tool.js';
import { knownNumber, knownText, lineOrNull, type Loose, numberOrNull } from '../results/fields.js';
import { clean } from '../text/cut.js';
import { isoDate } from '../text/iso-date.js';

const output = z.object({
  full_text: z.string(),
  requested_language: z.string(),
  actual_language: knownText,
  title: knownText,
  channel_name: knownText,
  duration_seconds: knownNumber,
  published_at: knownText.describe('ISO 8601.'),
  video_id: z.string(),
});

export const transcript = defineTool({
  name: 'transcript',
  title: 'YouTube Transcript',
  description:
    "Get the full transcript of a YouTube video from its captions, with the video's title, channel and length. Use it instead of web_scrape for a YouTube link.",
  input: z.object({
    // Adapters get the video's id here, whichever form was sent.
    url: youTubeVideoId.describe(
      'A YouTube URL (watch, youtu.be, shorts, live or embed) or the 11-character video id.',
    ),
    language: optional(languageCode).describe(
      'The preferred language, as an ISO 639-1 code. Falls back to English, then to any track.',
    ),
  }),
  output,
  example: { url: 'https://www.youtube.com/watch?v=dQw4w9WgXcQ', language: 'en' },
  useCases: ['research', 'writing', 'marketing'],
  tags: ['video', 'youtube', 'captions'],
  pages: { host: 'www.youtube.com' },
  normalize: (raw: Loose<z.infer<typeof output>> & { full_text: string }, args) => ({
    full_text: clean(raw.full_text),
    requested_language: args.language ?? 'en',
    actual_language: lineOrNull(raw.actual_language),
    title: lineOrNull(raw.title),
    channel_name: lineOrNull(raw.channel_name),
    duration_seconds: numberOrNull(raw.duration_seconds),
    published_at: isoDate(raw.published_at) ?? null,
    video_id: args.url,
  }),
});
