// A rollout of any size, written in seconds: ordinary turns of about 20 KB, and one tool output as a single huge line.
import { closeSync, openSync, writeSync } from 'node:fs';
import { writeThread } from './many-threads.ts';

const LINE = 'src/module.ts:12: export const answer = "forty-two";\n';

function turnLines(turn, at, output) {
  const [turn_id, call_id, prompt, answer] = ['turn-', 'call-', 'prompt ', 'answer '].map((word) => word + turn);
  const message = (role, type, text) => ['response_item', { type: 'message', role, content: [{ type, text }] }];
  const timestamp = new Date(at).toISOString();
  return [
    ['event_msg', { type: 'task_started', turn_id }],
    message('user', 'input_text', prompt),
    ['event_msg', { type: 'user_message', message: prompt, images: [] }],
    ['response_item', { type: 'function_call', name: 'exec_command', arguments: '{"cmd":"rg answer"}', call_id }],
    ['response_item', { type: 'function_call_output', call_id, output }],
    ['event_msg', { type: 'agent_message', message: answer }],
    message('assistant', 'output_text', answer),
    ['event_msg', { type: 'task_complete', turn_id, last_agent_message: answer }],
  ]
    .map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`)
    .join('');
}

/**
 * Writes a thread of at least `bytes`, whose last answer is `answer <turns>`. The line of `hugeLineBytes` lies at the
 * share `hugeLineAt` of the file, where 1 puts it in the last turn. Fewer `lines` of output make more turns.
 */
export function writeBigRollout(home, { cwd, bytes, hugeLineBytes = 0, hugeLineAt = 0.5, serial = 0, lines = 360 }) {
  const usual = LINE.repeat(lines);
  const at = Date.now() - 86_400_000;
  const thread = writeThread(home, { at, serial, cwd, prompt: 'prompt 0', answer: 'answer 0' });
  const file = openSync(thread.path, 'a');
  let [turns, written, hugeLeft] = [0, 0, hugeLineBytes];
  while (written < bytes || hugeLeft > 0) {
    const isHuge = hugeLeft > 0 && written >= (bytes - hugeLineBytes) * hugeLineAt;
    turns++;
    const output = isHuge ? usual.repeat(Math.ceil(hugeLeft / usual.length)) : usual;
    written += writeSync(file, turnLines(turns, at + turns * 1000, output));
    if (isHuge) hugeLeft = 0;
  }
  closeSync(file);
  return { ...thread, turns };
}
