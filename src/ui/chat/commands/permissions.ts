import { CodexyError } from '../../../base/errors.ts';
import type { InputOf } from '../../../bridge/host.ts';
import type { Permissions } from '../../../thread/model.ts';
import type { Needs } from '../context.ts';
import { choose, confirm } from '../panels/choose.tsx';
import { fromWhen } from './report-rows.ts';

interface Preset extends InputOf<'setAccess'> {
  readonly label: string;
  readonly description: string;
  readonly sandbox?: string;
}

const ASKS = { approval: 'on-request', autoReview: false } as const;
const WORKSPACE = { ...ASKS, profile: ':workspace', sandbox: 'workspace-write' };
const PRESETS: readonly Preset[] = [
  {
    ...ASKS,
    profile: ':read-only',
    sandbox: 'read-only',
    label: 'Read only',
    description: 'Asks before any edit, and for the network',
  },
  { ...WORKSPACE, label: 'Default', description: 'Works in this folder; asks to go beyond it' },
  { ...WORKSPACE, autoReview: true, label: 'Auto-review', description: 'As Default, but a reviewing agent answers' },
  {
    ...ASKS,
    approval: 'never',
    profile: ':danger-full-access',
    sandbox: 'danger-full-access',
    label: 'Full access',
    description: 'No sandbox, and never asks',
  },
];

const FULL_ACCESS = {
  title: 'Give Codex full access?',
  detail: 'It can then change or delete any of your files and use the network, without asking.',
};

function isInForce(preset: Preset, now?: Permissions): boolean {
  const isSame = now?.profile ? now.profile === preset.profile : now?.sandbox === preset.sandbox;
  return isSame && now?.approval === preset.approval && now.autoReview === preset.autoReview;
}

export function describePermissions(now: Permissions): string {
  const name = PRESETS.find((preset) => isInForce(preset, now))?.label ?? now.profile ?? 'Custom';
  return `${name} (sandbox ${now.sandbox}, approval ${now.approval})`;
}

export async function changePermissions(
  { feed, panels, say }: Needs<'feed' | 'panels' | 'say'>,
  argument: string,
): Promise<void> {
  const offered = (await feed.call('profiles')).flatMap(({ id, description }): readonly Preset[] => {
    const presets = PRESETS.filter(({ profile }) => profile === id);
    return presets.length > 0 ? presets : [{ ...ASKS, profile: id, label: id, description }];
  });
  const choices = offered.map((preset) => {
    const current = isInForce(preset, feed.get().thread.permissions);
    return {
      label: preset.label + (current ? ' (current)' : ''),
      description: preset.description,
      value: preset,
      current,
    };
  });
  const preset = argument
    ? named(offered, argument)
    : await choose(panels, { title: 'Choose what Codex may do in this thread', choices });
  if (!preset) return;
  if (preset.approval === 'never' && !(await confirm(panels, FULL_ACCESS, 'keep the permissions', 'give full access')))
    return;
  const effect = await feed.call('setAccess', preset);
  say('info', `Permissions are ${preset.label}${fromWhen(effect)}`);
}

function named(presets: readonly Preset[], name: string): Preset {
  const word = (label: string) => label.toLowerCase().replaceAll(' ', '-');
  const preset = presets.find(({ label }) => word(label) === word(name));
  if (preset) return preset;
  const names = presets.map(({ label }) => word(label)).join(', ');
  throw new CodexyError('no_preset', `There is no preset ${name}.`, `Give one of ${names}.`);
}
