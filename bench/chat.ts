// codexy beside the official TUI, in turns on one engine; then ten times the answer.
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY } from '../test/support/pty-terminal.ts';
import { answerOf, LAST_WORD, SHAPES } from './chat/answers.ts';
import { MODEL, OFFICIAL, seedThreads, withRig } from './chat/rig.ts';
import { CODEXY } from './support/home.ts';
import { median } from './support/measure.ts';

const ANSWER_BYTES = 50_000;
const DELTA_GAP_MS = 5;
const MANY = 2000;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const sinceStart = async (client, wanted) => (await client.shownAt(wanted)) - client.startedAt;

/** Types at a person's pace for as long as `goesOn`, and gives the time that each key took to show. */
async function typeKeys(client, goesOn) {
  const times = [];
  let line = 'zxz';
  client.paste(line);
  await client.until(line);
  while (goesOn(times.length)) {
    if (line.length > 60) {
      client.write(KEY.backspace.repeat(line.length - 3));
      line = 'zxz';
      await client.untilGone('zxzk');
    }
    await sleep(60 + Math.random() * 40);
    line += 'k';
    const pressedAt = performance.now();
    client.write('k');
    times.push((await client.shownAt(line)) - pressedAt);
  }
  return times;
}

/** The official TUI takes an Enter that closely follows a paste for a part of it. */
async function send(client, text) {
  client.paste(text);
  await sleep(400);
  client.write(KEY.enter);
  return performance.now();
}

async function start(client) {
  const ready = sinceStart(client, MODEL);
  await client.until(/\S/);
  const pressing = setInterval(() => client.write('Q'), 25);
  const echo = await sinceStart(client, /(^|\s)Q+(\s|$)/).finally(() => clearInterval(pressing));
  const figures = { 'start to first key echoed, ms': echo, 'start to ready, ms': await ready };
  await sleep(700);
  const keys = await typeKeys(client, (count) => count < 25);
  return { ...figures, 'idle key echo p50, ms': median(keys), 'idle memory, MB': client.usage().megabytes };
}

/** Has the rig's answer sent as a chat's second turn. One that comes slowly is typed over. */
async function answer(rig, client) {
  await client.until(MODEL);
  await send(client, 'hello');
  await client.until('echo: hello');
  await sleep(500);
  const before = client.usage();
  const sentAt = await send(client, 'go');
  let endedAt: number | undefined;
  const ending = client.shownAt(LAST_WORD, 180_000).then((at) => (endedAt = at));
  const typing = rig.answer.gapMs ? sleep(500).then(() => typeKeys(client, () => !endedAt)) : [];
  const [keys] = await Promise.all([typing, ending]);
  const after = client.usage();
  return { ms: endedAt - sentAt, keys, cpuMs: after.cpuMs - before.cpuMs, bytes: after.bytes - before.bytes };
}

/** Measures the sides in turns, and gives each figure's median for each side. */
async function inTurns(sides, rounds, measure) {
  const results = sides.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, side] of sides.entries()) results[index].push(await measure(side));
  const medians = (figure) => results.map((rows) => median(rows.map((row) => row[figure])));
  return Object.keys(results[0][0]).map((figure) => [figure, ...medians(figure)]);
}

async function compare(report, rounds, measure) {
  for (const [figure, ours, theirs] of await inTurns([CODEXY, OFFICIAL], rounds, measure))
    report(`${figure}: ${ours.toFixed(1)}, official ${theirs.toFixed(1)}, ${(ours / theirs).toFixed(2)}×`);
}

async function compareChats(report, rig) {
  await compare(report, 21, (command) => rig.inClient(command, [], start));
  const text = answerOf(SHAPES['mixed Markdown'], ANSWER_BYTES);
  const answered = (command, gapMs) => {
    rig.answer = { text, gapMs };
    return rig.inClient(command, [], (client) => answer(rig, client));
  };
  await compare(report, 1, async (command) => {
    const { cpuMs, bytes, keys } = await answered(command, DELTA_GAP_MS);
    return {
      'CPU to stream 50 KB while typing, ms': cpuMs,
      'written for it, kB': bytes / 1000,
      'key echo during it p99, ms': quantile(keys, 0.99),
    };
  });
  await compare(report, 3, async (command) => ({ '50 KB sent at once, ms': (await answered(command, 0)).ms }));
}

async function growAnswers(report, rig) {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const figures = await inTurns([ANSWER_BYTES, ANSWER_BYTES * 10], 1, async (bytes) => {
      rig.answer = { text: answerOf(shape, bytes), gapMs: 0 };
      const { ms, cpuMs } = await rig.inClient(CODEXY, [], (client) => answer(rig, client));
      return { time: ms, CPU: cpuMs };
    });
    const parts = figures.map(
      ([figure, small, big]) => `${figure} ${small.toFixed(0)} to ${big.toFixed(0)} ms, ${(big / small).toFixed(1)}×`,
    );
    report(`50 to 500 KB as ${name}: ${parts.join('; ')}`);
  }
}

async function compareBigHome(report) {
  let id: string;
  const lastTurn = `echo: turn-${MANY - 1}.`;
  const measure = async (rig) => {
    await compare(report, 3, async (command) => ({
      'agents page of 2,000 threads, ms': await rig.inClient(command, ['agents'], (c) => sinceStart(c, 'task no.')),
      'resume of 2,000 turns, ms': await rig.inClient(command, ['resume', id], (c) => sinceStart(c, lastTurn)),
    }));
  };
  await withRig(measure, async (rig) => {
    id = await seedThreads(rig, MANY);
  });
}

export async function run(report) {
  await withRig((rig) => compareChats(report, rig));
  await compareBigHome(report);
  await withRig((rig) => growAnswers(report, rig));
}
