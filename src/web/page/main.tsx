import './theme.css';
import './shell.css';
import { createRoot } from 'react-dom/client';
import type { Exported } from '../protocol.ts';
import { App } from './app.tsx';
import { exportedFeed, servedFeed } from './feed.ts';
import { restoreTheme } from './theme.ts';

restoreTheme();
const json = document.getElementById('exported')?.textContent;
const exported: Exported | undefined = json ? JSON.parse(json) : undefined;
const root = document.getElementById('root');
if (root) createRoot(root).render(<App openFeed={(id) => (exported ? exportedFeed(exported, id) : servedFeed(id))} />);
