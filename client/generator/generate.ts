import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { writeCalls } from './calls.ts';
import type { ApiDocument } from './document.ts';
import { writeSchemas } from './types.ts';

const HEADER =
  '// `npm run client` writes this file from the OpenAPI document. Do not edit it.\n\n';

/** The text of each generated file, by its path. */
export async function generate(document: ApiDocument): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [name, write] of Object.entries({ schemas: writeSchemas, calls: writeCalls })) {
    const filepath = join(import.meta.dirname, `../src/generated/${name}.ts`);
    const style = { ...(await resolveConfig(filepath)), filepath };
    files.set(filepath, await format(HEADER + write(document), style));
  }
  return files;
}
