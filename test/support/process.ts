import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Daemon } from './daemon.ts';

export const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

/** Lets each process reuse the code that an earlier one compiled, which makes it start sooner. */
export const NODE_COMPILE_CACHE = fileURLToPath(
  new URL('../../node_modules/.cache/node', import.meta.url),
);

type Environment = Record<string, string>;

/** The built `tangguh` command as a process, with no setting but those it is given. */
export class Program extends Daemon {
  stdout = '';
  stderr = '';

  constructor(args: string[], environment: Environment, cwd = tmpdir()) {
    const env = { PATH: process.env.PATH, NODE_COMPILE_CACHE, ...environment };
    // These processes end before optimizing the embedded database's WebAssembly would pay off.
    super(process.execPath, ['--liftoff-only', MAIN, ...args], { env, cwd, stdio: 'pipe' });
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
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
