/** What each folder of src/ may import. docs/architecture.md gives each folder's job. */
const LAYERS = {
  base: [],
  thread: ['base'],
  trajectory: ['thread'],
  terminal: ['base'],
  markdown: ['terminal'],
  media: ['base', 'terminal'],
  codex: ['base', 'thread'],
  bridge: ['base', 'thread', 'trajectory', 'codex'],
  ui: ['base', 'thread', 'trajectory', 'terminal', 'markdown', 'media', 'bridge'],
  web: ['base', 'thread', 'trajectory', 'bridge', 'markdown'],
  setup: ['base', 'thread', 'trajectory', 'terminal', 'markdown', 'media', 'codex', 'bridge'],
};

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
    })),
  ],
  options: { doNotFollow: { path: 'node_modules' }, includeOnly: '^src/', tsPreCompilationDeps: true },
};
