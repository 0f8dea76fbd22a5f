import type { Needs } from '../context.ts';
import { confirm } from '../panels/choose.tsx';

export async function chooseCover({ feed, panels, say }: Needs<'feed' | 'panels' | 'say'>): Promise<void> {
  const cover = await feed.call('checkpointCover');
  if (cover === 'off')
    return say('info', 'Checkpoints are off. Remove `checkpoints = false` from settings.toml to have them.');
  const everywhere = cover === 'own';
  const heading = everywhere
    ? {
        title: 'Save checkpoints for the turns of other programs too?',
        detail:
          'codexy saves them for the turns that it starts. To cover the official client, the desktop app and `codex exec`, it adds three hooks to Codex’s hooks.json, and marks them as trusted in config.toml.',
      }
    : {
        title: 'Stop saving checkpoints for the turns of other programs?',
        detail: 'This takes codexy’s three hooks out of Codex’s hooks.json.',
      };
  if (!(await confirm(panels, heading, 'leave it as it is', everywhere ? 'add the hooks' : 'remove the hooks'))) return;
  await feed.call('setCheckpointCover', { everywhere });
  say(
    'info',
    everywhere ? 'Every turn now gets a checkpoint, whatever starts it.' : 'Only codexy’s turns now get a checkpoint.',
  );
}
