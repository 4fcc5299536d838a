import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The embedded database runs on a worker thread, which can only load built code.
  resolve: {
    alias: { './embedded/start.js': resolve('dist/src/platform/database/embedded/start.js') },
  },
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    include: ['{src,test}/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'reflect-metadata',
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 60_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    maxConcurrency: 16,
  },
});
