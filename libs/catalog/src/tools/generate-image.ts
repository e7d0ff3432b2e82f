import { z } from 'zod';
import { text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { knownNumber, type Loose, type Maybe, numberOrNull, takeLinked } from '../results/fields.js';

const MAX_PROMPT_CHARS = 10_000;
const MAX_IMAGES = 10;

const imageSizes = [
  'square_hd',
  'square',
  'landscape_4_3',
  'landscape_16_9',
  'portrait_4_3',
  'portrait_16_9',
] as const;

export const generateImage = defineTool({
  name: 'generate_image',
  title: 'Generate Image',
  description:
    'Generate an image from a text prompt and get its URL. Runs as a job. The URL expires, so download the image to keep it.',
  input: z.object({
    prompt: text(MAX_PROMPT_CHARS).describe('What the image shows: subject, style and composition.'),
    image_size: z.enum(imageSizes).default('square_hd').describe('The size and shape (default square_hd).'),
    seed: z.int().min(0).optional().describe('The same seed and prompt give the same image.'),
  }),
  output: z.object({
    images: z.array(z.object({ url: z.string() })),
    seed: knownNumber.describe('The seed that was used, if the provider takes one.'),
  }),
  example: { prompt: 'A lighthouse at dusk, watercolour', image_size: 'landscape_16_9' },
  providerOptions: ['seed'],
  useCases: ['design', 'marketing'],
  tags: ['image', 'generation'],
  job: { estimatedSeconds: 12, maxSeconds: 600 },
  normalize: (raw: { images: Loose<{ url: string }>[]; seed?: Maybe<number> }) => ({
    images: takeLinked(raw.images, MAX_IMAGES, (_image, url) => ({ url })),
    seed: numberOrNull(raw.seed),
  }),
});
