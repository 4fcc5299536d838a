import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { useService } from '../support/service.ts';

const service = useService({});

test('the tarball installs offline and alone, type-checks a program, and runs it', async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'tangguh-application-'));
  const inFolder = (name: string) => join(folder.path, name);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, { cwd: folder.path }).then(
      ({ stdout }) => stdout,
      (error) => expect.fail(error.message + error.stdout),
    );
  writeFileSync(inFolder('package.json'), '{"type":"module"}');
  copyFileSync(join(import.meta.dirname, 'application.ts'), inFolder('application.ts'));

  await run('npm', 'pack', '--offline', resolve('client'));
  const tarball = readdirSync(folder.path).find((name) => name.endsWith('.tgz'));
  await run(
    'npm',
    'install',
    '--offline',
    '--no-audit',
    `--cache=${inFolder('cache')}`,
    `./${tarball}`,
  );
  const installed = readdirSync(inFolder('node_modules')).filter((name) => name[0] !== '.');
  expect(installed).toEqual(['tangguh-client']);

  // Once with a browser's globals, and once with Node's.
  const tsc = [
    resolve('node_modules/.bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
  ] as const;
  await run(...tsc, '--lib', 'esnext,dom', 'application.ts');
  const nodeTypes = ['--types', 'node', '--typeRoots', resolve('node_modules/@types')];
  await run(...tsc, '--lib', 'esnext', ...nodeTypes, '--skipLibCheck', 'application.ts');

  const program = `import { sell } from './application.ts';
    console.log(JSON.stringify(await sell('${service.url}', '${ADMIN_TOKEN}')));`;
  const printed = await run(process.execPath, '--input-type=module', '-e', program);
  expect(JSON.parse(printed)).toEqual(['paid', '19.99', true, 0, 'not_found']);
});
