import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These files mostly wait for real timeouts, which costs no time while other files are running. */
const WAITING = /faults\/(durability|network|embedded|moving|processes)|delivery\/replicas/;

/** Vitest knows which files are slow only after a first run, which a fresh clone has not had. */
class WaitingFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (WAITING.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  // These start worker threads, which can only load built code.
  resolve: {
    alias: {
      './embedded/start.js': resolve('dist/src/platform/database/embedded/start.js'),
      './thread/sum-up-thread.js': resolve(
        'dist/src/domain/projection/orders/thread/sum-up-thread.js',
      ),
    },
  },
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    include: ['{src,test}/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    server: { deps: { external: [/\/dist\//] } },
    // Loading Nest and the app takes a second, so each worker does it once for all its files.
    // A test must therefore undo whatever it changes in a module or a global.
    isolate: false,
    unstubEnvs: true,
    sequence: { sequencer: WaitingFilesFirst },
    testTimeout: 60_000,
    hookTimeout: 90_000,
    // Removing the cluster's many databases blocks for seconds, while the last worker is still stopping.
    teardownTimeout: 60_000,
    // Tests often wait for a database or a process, so it takes four workers to keep two cores busy.
    maxWorkers: 4,
    maxConcurrency: 16,
  },
});
