/** The URL that opens a file in each editor that the `editor` setting can name. */
export const EDITORS: ReadonlyMap<string, string> = new Map([
  ...['vscode', 'vscode-insiders', 'vscodium', 'cursor', 'windsurf', 'zed'].map(
    (name) => [name, `${name}://file{path}:{line}:{column}`] as const,
  ),
  ...['idea', 'pycharm', 'webstorm'].map(
    (name) => [name, `${name}://open?file={path}&line={line}&column={column}`] as const,
  ),
  ['sublime', 'subl://open?url=file://{path}&line={line}&column={column}'],
  ['textmate', 'txmt://open?url=file://{path}&line={line}&column={column}'],
  ['macvim', 'mvim://open?url=file://{path}&line={line}&column={column}'],
]);

/** Whether it is an editor's name, or a URL with `{path}` and no placeholder but that, `{line}` and `{column}`. */
export function isEditor(value: string): boolean {
  const rest = value.replace(/\{(?:path|line|column)\}/g, '');
  return EDITORS.has(value) || (value.includes('{path}') && /^[a-z][a-z\d+.-]*:[^\s{}]*$/i.test(rest));
}
