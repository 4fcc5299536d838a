import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Rig } from './rig/rig.ts';

const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const known = readdirSync(new URL('suites', import.meta.url)).map((file) => file.slice(0, -3));
const asked = positionals.length === 0 ? ['stripe', 'sources', 'delivery'] : positionals;
const suites = asked.includes('all') ? known : asked;
const scale = Number(values.scale);
if (!(scale > 0) || suites.some((name) => !known.includes(name))) {
  console.error(`usage: npm run bench -- [--scale 0.1] [all | ${known.join(' ')}]`);
  process.exit(2);
}

// Exiting runs the handlers that stop every program the benchmark has started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const rig = await Rig.start(scale);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, PostgreSQL ${await rig.version()}`,
);
for (const name of suites) {
  const suite = (await import(`./suites/${name}.ts`)) as { default: (rig: Rig) => Promise<void> };
  await suite.default(rig);
}
process.exit(0);
