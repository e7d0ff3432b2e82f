import { z } from 'zod';
import { optional } from '../arguments/fields.js';
import { languageCode, languageCodeOrAuto } from '../arguments/language.js';
import { defineTool } from '../define-tool.js';
import { knownText, lineOrNull, type Maybe } from '../results/fields.js';
import { clean } from '../text/cut.js';

const MAX_TEXT_CHARS = 30_000;

interface RawTranslate {
  translated_text: string;
  /** The language that the provider detected. */
  source_language?: Maybe<string>;
}

export const translate = defineTool({
  name: 'translate',
  title: 'Translate',
  description: 'Translate text into another language. The source language is detected unless you give it.',
  input: z.object({
    // Not trimmed: the space around a fragment is part of it.
    text: z
      .string()
      .min(1, { error: 'Must not be empty.', abort: true })
      .max(MAX_TEXT_CHARS, `Must be at most ${MAX_TEXT_CHARS} characters.`)
      .refine((written) => written.trim() !== '', 'Must not be empty.')
      .describe('The text to translate.'),
    target: languageCode.describe('The language to translate into, as an ISO 639-1 code, e.g. "de".'),
    source: optional(languageCodeOrAuto)
      .transform((code) => (code === 'auto' ? undefined : code))
      .optional()
      .describe('The language of the text, as an ISO 639-1 code. Leave it out to have it detected.'),
  }),
  output: z.object({
    translated_text: z.string(),
    source_language: knownText,
    target_language: z.string(),
  }),
  example: { text: 'Hello world', target: 'tr' },
  useCases: ['writing', 'marketing', 'support'],
  tags: ['language', 'translation'],
  normalize: (raw: RawTranslate, args) => ({
    translated_text: clean(raw.translated_text),
    source_language: lineOrNull(raw.source_language) ?? args.source ?? null,
    target_language: args.target,
  }),
});
