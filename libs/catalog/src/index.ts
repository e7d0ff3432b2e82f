import type { ToolDefinition } from './define-tool.js';

export * from './define-tool.js';

/** In the order that lists show them. */
export const builtInTools: ToolDefinition[] = [];
