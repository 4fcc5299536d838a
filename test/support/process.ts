import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

type Environment = Record<string, string>;

/** The built `tangguh` command as a process, with no setting but those it is given. */
export class Program {
  readonly child: ChildProcess;
  /** Its exit code, or `null` if a signal ended it. */
  readonly exited: Promise<number | null>;
  stdout = '';
  stderr = '';

  constructor(args: string[], environment: Environment, cwd = tmpdir()) {
    const env = { PATH: process.env.PATH, ...environment };
    this.child = spawn(process.execPath, [MAIN, ...args], { env, cwd, stdio: 'pipe' });
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    const kill = (): void => void this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.exited = once(this.child, 'close').then(([code]) => {
      process.off('exit', kill);
      return code as number | null;
    });
  }

  /** The URL of `tangguh serve`, once it is ready. */
  ready(): Promise<string> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        const url = /"url":"([^"]+)".*"msg":"ready"/.exec(this.stdout)?.[1];
        if (!url) return;
        this.child.stdout?.off('data', look);
        resolve(url);
      };
      this.child.stdout?.on('data', look);
      look();
      void this.exited.then(() => reject(new Error(`tangguh ended: ${this.stderr}`)));
    });
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Runs a command to its end. */
export async function tangguh(
  args: string[],
  environment: Environment,
  cwd?: string,
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const program = new Program(args, environment, cwd);
  return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
}
