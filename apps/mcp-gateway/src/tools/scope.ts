import { canonicalToolName, type UseCase } from '@toolbooth/contracts';
import { isRecord, readUseCase } from '@toolbooth/gateway';

/** How the server's URL narrows its tools. */
export interface Scope {
  tools: string[] | undefined;
  useCase: UseCase | undefined;
}

export function readScope(query: unknown): Scope {
  const { tools, use_case } = isRecord(query) ? query : {};
  const names = [tools]
    .flat()
    .filter((list) => typeof list === 'string')
    .flatMap((list) => list.split(/[,\s]+/))
    .filter(Boolean);
  return {
    tools: names.length > 0 ? names.map(canonicalToolName) : undefined,
    useCase: readUseCase(use_case),
  };
}
