import { spawnSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freshDatabase, temporaryFolder } from './support/database.ts';
import { Program } from './support/process.ts';

// `config` shows what a container would get, and needs no Docker engine.
const compose = [['docker', 'compose'], ['docker-compose']].find(
  ([program, ...args]) => spawnSync(program, [...args, 'version']).status === 0,
);
if (!compose) {
  if (process.env.TEST_NO_SKIPS) throw new Error('TEST_NO_SKIPS is set, and Compose is missing');
  console.warn('Skipped, needs Docker Compose on PATH: docker-compose.yml');
}

const TOKEN = 'to$ken-${HOME}-0123456789-0123456789';
/** Each secret as it is written in `.env`, and as its sender has it. */
const SECRETS = [
  ['a$b$$c${HOME}$', 'a$b$$c${HOME}$'],
  ["'a $b #c ${' # a comment", 'a $b #c ${'],
  ['"a $HOME #b \'c\'"', "a $HOME #b 'c'"],
  [String.raw`"a\\b\tc\$d"`, String.raw`a\\b\tc\$d`],
  [String.raw`a\nb\\c\ `, 'a\\nb\\\\c\\'],
  ['it\'s "a" b # a comment', 'it\'s "a" b'],
  ['`a\'b"c#d`', 'a\'b"c#d'],
  ['  a=b#c', 'a=b'],
];

function project(lines: string[]): string {
  const folder = temporaryFolder();
  copyFileSync(
    new URL('../docker-compose.yml', import.meta.url),
    join(folder, 'docker-compose.yml'),
  );
  writeFileSync(join(folder, '.env'), lines.join('\r\n'));
  return folder;
}

function config(cwd: string) {
  const [program, ...args] = compose!;
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  return spawnSync(program, [...args, 'config', '--format=json'], { cwd, env, encoding: 'utf8' });
}

/** The environment of a replica, but for what points at other containers. */
function replicaEnvironment(folder: string): Record<string, string> {
  const { status, stdout, stderr } = config(folder);
  expect(status, stderr).toBe(0);
  // The output is a Compose file itself, in which a dollar sign is written twice.
  const { environment } = JSON.parse(stdout.split('$$').join('$')).services.replica1;
  delete environment.DATABASE_URL;
  delete environment.PGPASSWORD;
  return environment;
}

describe.skipIf(!compose)('docker-compose.yml (needs Compose)', () => {
  const lines = [
    'POSTGRES_PASSWORD=password',
    `ADMIN_TOKEN=${TOKEN}`,
    "ENCRYPTION_KEY='encryption $key #0123456789-0123456789'",
    ...SECRETS.flatMap(([written], n) => [
      `SOURCES__S${n}__TYPE=xendit`,
      `SOURCES__S${n}__API_URL=http://127.0.0.1:1`,
      `SOURCES__S${n}__ORDER_PREFIX=s${n}-`,
      `SOURCES__S${n}__SECRET=${written}`,
    ]),
  ];

  test.each(['npm start', 'Compose'])('secrets arrive as typed with %s', async (way) => {
    const folder = project(lines);
    const local = {
      ...(await freshDatabase()),
      HOST: '127.0.0.1',
      PORT: '0',
      SHUTDOWN_DELAY: '0s',
    };
    const server =
      way === 'Compose'
        ? new Program(['serve'], { ...replicaEnvironment(folder), ...local }, temporaryFolder())
        : new Program(['serve'], local, folder);
    onTestFinished(() => server.stop());
    const url = await server.ready();

    const headers = { authorization: `Bearer ${TOKEN}` };
    expect((await fetch(`${url}/v1/sources`, { headers })).status).toBe(200);
    for (const [n, [written, secret]] of SECRETS.entries()) {
      const request = { method: 'POST', body: '{}', headers: { 'x-callback-token': secret } };
      expect.soft((await fetch(`${url}/webhooks/s${n}`, request)).status, written).toBe(200);
    }
  });

  test.each(['POSTGRES_PASSWORD', 'ADMIN_TOKEN', 'ENCRYPTION_KEY'])('%s is required', (name) => {
    const { status, stderr } = config(project(lines.filter((line) => !line.startsWith(name))));
    expect(status).not.toBe(0);
    expect(stderr).toMatch(new RegExp(`${name}.*set it in .env`));
  });
});
