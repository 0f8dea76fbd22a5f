import type { ThreadFacts } from '../../thread/model.ts';
import type * as Wire from './protocol.ts';

/** The fields that a start, a resume and a change of settings have in common. */
interface Settings
  extends Pick<Wire.ThreadSettings, 'approvalPolicy' | 'approvalsReviewer' | 'activePermissionProfile'> {
  readonly collaborationMode?: Wire.CollaborationMode | null;
}

const SANDBOXES = {
  readOnly: 'read-only',
  workspaceWrite: 'workspace-write',
  dangerFullAccess: 'danger-full-access',
  externalSandbox: 'external',
} as const;

export function decodeSettings(settings: Settings, sandbox: Wire.SandboxPolicy): ThreadFacts {
  const { approvalPolicy, approvalsReviewer, activePermissionProfile, collaborationMode } = settings;
  return {
    planning: collaborationMode?.mode === 'plan',
    permissions: {
      profile: activePermissionProfile?.id,
      sandbox: SANDBOXES[sandbox.type] ?? sandbox.type,
      approval: typeof approvalPolicy === 'string' ? approvalPolicy : 'granular',
      autoReview: approvalsReviewer !== 'user',
    },
  };
}
