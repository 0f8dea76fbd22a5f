/** What a headless turn is told. Whatever is missing comes from Codex's own configuration. */
export interface ExecSettings {
  readonly cwd: string;
  readonly approvalPolicy: string;
  readonly model?: string;
  readonly provider?: string;
  readonly effort?: string;
  readonly sandbox?: Sandbox;
  /** Files, whose names have no comma. */
  readonly images?: readonly string[];
  readonly schemaFile?: string;
}

export interface Sandbox {
  readonly mode: string;
  /** The keys of the `sandbox_workspace_write` table. */
  readonly workspace?: Readonly<Record<string, boolean | readonly string[]>>;
}

/** The prompt goes on stdin. `threadId` must be a whole id: for a name that it lacks, the engine starts a new thread. */
export function execArguments(settings: ExecSettings, threadId?: string, hooks: readonly string[] = []): string[] {
  const { cwd, approvalPolicy, model, provider, effort, sandbox, images = [], schemaFile } = settings;
  const config = [
    ['approval_policy', approvalPolicy],
    ['model_provider', provider],
    ['model_reasoning_effort', effort],
    ...Object.entries(sandbox?.workspace ?? {}).map(([key, value]) => [`sandbox_workspace_write.${key}`, value]),
  ];
  return [
    'exec',
    '--json',
    '--skip-git-repo-check',
    `--cd=${cwd}`,
    ...(model ? [`--model=${model}`] : []),
    ...(sandbox ? [`--sandbox=${sandbox.mode}`] : []),
    // These values are written alike in JSON and in TOML.
    ...config.flatMap(([key, value]) => (value === undefined ? [] : [`--config=${key}=${JSON.stringify(value)}`])),
    ...hooks,
    ...(threadId ? ['resume', threadId] : []),
    ...images.map((path) => `--image=${path}`),
    ...(schemaFile ? [`--output-schema=${schemaFile}`] : []),
    '-',
  ];
}
