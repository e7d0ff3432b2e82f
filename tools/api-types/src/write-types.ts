import { mkdir, writeFile } from 'node:fs/promises';
import { openApiDocument } from '@toolbooth/api-gateway';
import { builtInTools, describeTool } from '@toolbooth/catalog';
import openapiTypescript, { astToString } from 'openapi-typescript';

const folder = new URL('../../../libs/sdk/src/generated/', import.meta.url);

const document = openApiDocument(builtInTools.map((tool) => describeTool(tool, [])));
const types = await openapiTypescript(JSON.stringify(document), {
  defaultNonNullable: false,
  emptyObjectsUnknown: true,
});
await mkdir(folder, { recursive: true });
await writeFile(new URL('api.ts', folder), astToString(types));
