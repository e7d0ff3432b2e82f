import type { FoundTool, Listing } from '@toolbooth/tool-sources';

const MAX_SHOWN = 50;

interface ListingChanges {
  added: string[];
  removed: string[];
  changed: { name: string; fields: string[]; description_before?: string; description_after?: string }[];
}

/** A model follows a tool's description, so an operator must be able to see when one changes. */
export function changesBetween(before: Listing, after: Listing): ListingChanges | undefined {
  const earlier = new Map(before.tools.map((tool) => [tool.name, tool]));
  const changes: ListingChanges = { added: [], removed: [], changed: [] };
  for (const tool of after.tools) {
    const was = earlier.get(tool.name);
    earlier.delete(tool.name);
    if (!was) {
      changes.added.push(tool.name);
      continue;
    }
    const fields = changedFields(was, tool);
    const quotes = fields.includes('description') && changes.changed.length < MAX_SHOWN;
    if (fields.length > 0)
      changes.changed.push({
        name: tool.name,
        fields,
        ...(quotes && { description_before: was.description, description_after: tool.description }),
      });
  }
  changes.removed = [...earlier.keys()];
  return changes.added.length + changes.removed.length + changes.changed.length > 0 ? changes : undefined;
}

function changedFields(was: FoundTool, now: FoundTool): string[] {
  const wireNames = {
    title: 'title',
    description: 'description',
    inputSchema: 'input_schema',
    readOnly: 'read_only',
    annotations: 'annotations',
    operation: 'operation',
  };
  return (Object.keys(wireNames) as (keyof typeof wireNames)[])
    .filter((field) => JSON.stringify(was[field]) !== JSON.stringify(now[field]))
    .map((field) => wireNames[field]);
}
