import { gatewaySettings } from '@toolbooth/gateway';
import { commaList, httpAddress } from '@toolbooth/service';
import { z } from 'zod';

export const mcpSettings = gatewaySettings.extend({
  TOOLBOOTH_MCP_ALLOWED_ORIGINS: commaList
    .pipe(z.array(httpAddress))
    .default([])
    .describe('The origins of other sites whose pages may call the MCP server, comma-separated.'),
  TOOLBOOTH_MCP_MAX_RESULT_CHARS: z.coerce
    .number()
    .int()
    .min(5000)
    .default(60_000)
    .describe('A longer result reaches an MCP client in pages.'),
  TOOLBOOTH_MCP_JOB_WAIT_SECONDS: z.coerce
    .number()
    .min(0)
    .max(300)
    .default(25)
    .describe('How long an MCP client without tasks waits for a job before it is told to call `job_status`.'),
});
export type McpSettings = z.output<typeof mcpSettings>;
