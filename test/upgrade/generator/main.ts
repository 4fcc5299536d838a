// Makes the fixtures of a storage format by running the release that wrote it:
//
//   node test/upgrade/generator/main.ts 2 <built checkout of the release> <URL of an empty database>
//
// Use the oldest PostgreSQL that Tangguh supports, with its `pg_dump` on the PATH, since a dump
// only restores on the same or a later version. First extend webhooks.ts, fill.ts and
// record-answers.ts with whatever the format stores that the one before did not.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fixtureFile, packDataFolder, writeRecording } from '../fixture.ts';
import { fill } from './fill.ts';

const [number, release, url] = process.argv.slice(2);
if (!number || !release || !url) throw new Error('give a format number, a folder and a URL');
const format = `format-${number}`;
if (existsSync(fixtureFile(format, ''))) {
  throw new Error(`${format} exists, and the fixtures of a released format must never change`);
}
mkdirSync(fixtureFile(format, ''), { recursive: true });

function dumpDatabase(): void {
  const options = ['--schema=tangguh', '--no-owner', '--rows-per-insert=1000'];
  const dump = execFileSync('pg_dump', [...options, url!], { encoding: 'utf8' })
    // Only psql knows these commands, and the test restores through the driver.
    .replaceAll(/^\\(un)?restrict .*\n/gm, '')
    .replaceAll(/^--\n-- .*\n--\n|^-- Dumped .*\n/gm, '')
    .replaceAll(/\n{3,}/g, '\n\n');
  writeFileSync(fixtureFile(format, 'server.sql'), `${dump.trim()}\n`);
}
writeRecording(format, 'server', await fill(release, { DATABASE_URL: url }, dumpDatabase));

using data = mkdtempDisposableSync(join(tmpdir(), 'tangguh-fixture-'));
const packFolder = () => packDataFolder(format, data.path);
writeRecording(format, 'embedded', await fill(release, { DATA_DIR: data.path }, packFolder));
