// Installs the locked dependencies of the folder it is given, unless they are there.
import { execSync } from 'node:child_process';

const cwd = process.argv[2];
try {
  execSync('npm ls --include=dev', { cwd, stdio: 'ignore' });
} catch {
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund';
  execSync(command, { cwd, stdio: ['ignore', 2, 2] });
}
