import { databaseSettings } from '@toolbooth/database';
import { egressSettings, sealingSettings, serviceSettings } from '@toolbooth/service';
import { z } from 'zod';

export const jobsSettings = serviceSettings.extend({
  ...databaseSettings,
  ...egressSettings,
  ...sealingSettings,
  TOOLBOOTH_JOB_POLLS_PER_SECOND: z.coerce
    .number()
    .int()
    .min(4)
    .max(2000)
    .default(200)
    .describe(
      'How often one replica may ask providers about running jobs. Beyond it, each job is asked about less often.',
    ),
});
export type JobsSettings = z.output<typeof jobsSettings>;
