import { ResourceWriter } from '../../src/domain/projection/resource-writer.ts';
import type { Service } from './service.ts';

/** Collects the changes from now on that write messages, as `<kind> <id>`. */
export function announced(service: Service): string[] {
  const seen: string[] = [];
  service.server!.app.get(ResourceWriter).listen(async (_, { changes }) => () => {
    for (const { after, notify } of changes) if (notify) seen.push(`${after.kind} ${after.id}`);
  });
  return seen;
}
