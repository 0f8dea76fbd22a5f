/** What each folder of src/ may import. docs/architecture.md gives each folder's job. */
const LAYERS = {
  base: [],
  math: [],
  thread: ['base', 'math'],
  trajectory: ['base', 'math', 'thread'],
  terminal: ['base'],
  markdown: ['math', 'thread', 'terminal'],
  media: ['base', 'math', 'terminal'],
  codex: ['base', 'thread'],
  workspace: ['base'],
  bridge: ['base', 'math', 'thread', 'trajectory', 'markdown', 'codex', 'workspace'],
  ui: ['base', 'math', 'thread', 'trajectory', 'terminal', 'markdown', 'media', 'bridge'],
  web: ['base', 'math', 'thread', 'trajectory', 'terminal', 'bridge', 'markdown', 'media'],
  setup: ['base', 'thread', 'trajectory', 'terminal', 'markdown', 'media', 'codex', 'workspace', 'bridge'],
};

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'one-door',
      comment: 'Pages reach the bridge through the Host, whose file holds only types.',
      severity: 'error',
      from: { path: '^src/(ui|web)/' },
      to: { path: '^src/bridge/', pathNot: '^src/bridge/host\\.ts$' },
    },
    {
      name: 'host-is-types',
      severity: 'error',
      from: { path: '^src/bridge/host\\.ts$' },
      to: { dependencyTypesNot: ['type-only'] },
    },
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
    })),
  ],
  options: { doNotFollow: { path: 'node_modules' }, includeOnly: '^src/', tsPreCompilationDeps: true },
};
