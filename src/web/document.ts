// The page as one HTML document. Its policy lets only its own script and styles run, by their hashes.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { packageFile } from '../base/paths.ts';

export interface PageDocument {
  readonly html: string;
  readonly policy: string;
}

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const readBundle = (name: string) => readFile(packageFile('dist', name), 'utf8');

/** With `json`, the page shows that and may connect nowhere. Without, it asks the server that it came from. */
export async function pageDocument(json?: string): Promise<PageDocument> {
  const [script, style] = await Promise.all([readBundle('page.js'), readBundle('page.css')]);
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    'font-src data:',
    `connect-src ${json === undefined ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  // With no `<` in the data, nothing in it can end its element or open a comment.
  const data = json && `<script type="application/json" id="exported">${json.replaceAll('<', '\\u003c')}</script>`;
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trajectory</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="root"></div>
${data ?? ''}
<script>${script}</script>
</body>
</html>
`;
  return { html, policy };
}
