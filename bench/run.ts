// Runs the named benchmarks, or all of them. Each is a module in this folder that exports `run`.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';

const available = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -3));
const names = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = names.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. Choose from: ${available.join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`,
);
for (const name of names) {
  console.log(`\n${name}`);
  const { run } = await import(`./${name}.ts`);
  await run((line) => console.log(`  ${line}`));
}
