// Installs and builds what is missing or out of date, so that one command works on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMP = 'dist/.built';
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}

// A package that was installed as a dependency comes built, and without its source.
if (existsSync('src')) {
  run('node scripts/ensure-installed.mjs .');

  const inputs = ['src', 'migrations', 'dashboard', 'client/src', 'package.json', 'tsconfig.json'];
  if (Math.max(...inputs.map(changedAt)) > changedAt(STAMP)) {
    run('npm run build');
    writeFileSync(STAMP, '');
  }
}
