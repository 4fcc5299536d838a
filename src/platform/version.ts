import { createRequire } from 'node:module';

/** Through `imports` in package.json, since this file is at another depth once it is built. */
export const { version: VERSION } = createRequire(import.meta.url)('#package') as {
  version: string;
};
