// Trees of real subagents, two levels deep: `openLab({ ...SUBAGENT_TURNS }, SUBAGENT_CONFIG)`, then `spawnTree(lab, 'v1')`.
import { findDatabase, readDatabase } from '../../src/codex/database.ts';

/** The model's name decides the kind of subagent. */
export const SUBAGENT_MODELS = { v1: 'gpt-5.5', v2: 'gpt-6.1-sol' };
export const SUBAGENT_CONFIG = { agents: { max_depth: 3 } };

export const spawnV1 = (message) => [
  (reply) => reply.call('spawn_agent', { message }, 'multi_agent_v1'),
  (reply, { toolOutputs }) =>
    reply.call('wait_agent', { targets: [JSON.parse(toolOutputs[0]).agent_id] }, 'multi_agent_v1'),
];
export const spawnV2 = (name) => [
  (reply) => reply.call('spawn_agent', { message: name, task_name: name, fork_turns: 'none' }, 'collaboration'),
  (reply) => reply.call('wait_agent', {}, 'collaboration'),
];

/** The prompts `v1 tree` and `v2 tree` each spawn a child that spawns a grandchild. */
export const SUBAGENT_TURNS = {
  'v1 tree': spawnV1('v1 child'),
  'v1 child': spawnV1('v1 grandchild'),
  'v2 tree': spawnV2('child'),
  // A v2 subagent gets its task under this header.
  'Message Type: NEW_TASK\nTask name: /root/child\nSender: /root\nPayload:\n': spawnV2('grandchild'),
};

export function childrenOf(lab, id) {
  const sql = 'SELECT child_thread_id AS id FROM thread_spawn_edges WHERE parent_thread_id = ?';
  return readDatabase(findDatabase(lab.home, 'state'), (query) => query(sql, id)).map((row) => row.id);
}

/** Runs stock Codex headless, and gives the ids `{ root, child, grandchild }`. No process holds them afterwards. */
export async function spawnTree(lab, kind) {
  const args = ['exec', '--json', '--skip-git-repo-check', '-m', SUBAGENT_MODELS[kind], `${kind} tree`];
  const { stdout, stderr } = await lab.codex(args);
  const root = JSON.parse(stdout.split('\n')[0]).thread_id;
  const [child] = childrenOf(lab, root);
  const [grandchild] = child ? childrenOf(lab, child) : [];
  if (!grandchild) throw new Error(`No ${kind} tree was spawned:\n${stdout}\n${stderr}`);
  return { root, child, grandchild };
}
