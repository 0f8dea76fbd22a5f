// Every operation and feed. A row's code is the export of its name, and is loaded when the row is first used.

interface Traits {
  /** The shell, MCP and the library offer it too, so it is an `Operation` with schemas. Any other is a function. */
  readonly isPublic?: true;
  /** It gives a state that changes until it is closed. */
  readonly isFeed?: true;
  /** The open feed that it works on. Any other row works on the installation. */
  readonly on?: 'chat' | 'tasks' | 'trajectory';
  /** Why a host for --remote lacks it. */
  readonly notRemote?: string;
  /** Why a host on another machine lacks it. */
  readonly notFar?: string;
}

export type Row<Code = unknown> = Traits & { load(): Promise<Code> };

function rows<Module, const Name extends keyof Module, const Given extends Traits>(
  load: () => Promise<Module>,
  traits: Given,
  names: readonly Name[],
) {
  const entries = names.map((name) => [name, { ...traits, load: async () => (await load())[name] }]);
  return Object.fromEntries(entries) as { [Each in Name]: Given & { load(): Promise<Module[Each]> } };
}

const local = (what: string) => ({
  notRemote: `${what} works on this machine's files, so it is not available with --remote.`,
});
const PUBLIC = { isPublic: true, ...local('That') } as const;
const LISTING = {
  notRemote:
    "The agents page and the picker read this machine's files, so the threads of a --remote server cannot be listed. Give a thread's id or name.",
};

const NO_BROWSER = 'A browser cannot sign in to a server on another machine.';

const chat = () => import('./operations/chat.ts');
const chatRewind = () => import('./operations/chat-rewind.ts');
const controls = () => import('./operations/controls.ts');
const review = () => import('./operations/review.ts');
const tasks = () => import('./operations/tasks.ts');
const threadActions = () => import('./operations/thread-actions.ts');
const trajectory = () => import('./operations/trajectory.ts');

export const TABLE = {
  ...rows(() => import('./operations/threads.ts'), PUBLIC, ['threads']),
  ...rows(() => import('./operations/read.ts'), PUBLIC, ['read']),
  ...rows(() => import('./operations/export.ts'), PUBLIC, ['exportThread']),
  ...rows(() => import('./operations/search.ts'), PUBLIC, ['search']),
  ...rows(() => import('./operations/goals.ts'), PUBLIC, ['goals']),
  ...rows(() => import('./operations/usage.ts'), PUBLIC, ['usage']),
  ...rows(() => import('./operations/liveness.ts'), PUBLIC, ['liveness']),
  ...rows(() => import('./operations/runs.ts'), PUBLIC, ['send']),
  ...rows(() => import('./operations/queue.ts'), PUBLIC, ['queue', 'queued', 'unqueue', 'deliver']),
  ...rows(() => import('./operations/runs.ts'), PUBLIC, ['run', 'wait', 'cancel']),
  ...rows(() => import('./operations/turns.ts'), PUBLIC, ['steer', 'interrupt', 'rename']),
  ...rows(() => import('./operations/requests.ts'), PUBLIC, ['requests', 'answer']),
  ...rows(() => import('./operations/watch.ts'), PUBLIC, ['watch']),
  ...rows(() => import('./operations/bin.ts'), PUBLIC, ['binList', 'binPut', 'binRestore', 'binDelete']),
  ...rows(() => import('./operations/bin.ts'), PUBLIC, ['archive', 'unarchive']),
  ...rows(() => import('./operations/checkpoints.ts'), PUBLIC, ['checkpoints', 'diff', 'rewind']),
  ...rows(() => import('./operations/worktrees.ts'), PUBLIC, ['land', 'worktrees']),

  ...rows(threadActions, {}, ['findThread', 'forkThread', 'renameThread', 'pinThread', 'restoreThread']),
  ...rows(() => import('./worktrees/create.ts'), local('A worktree'), ['createWorktree']),
  ...rows(() => import('./worktrees/land.ts'), local('A worktree'), ['markConflicts']),
  ...rows(() => import('./worktrees/attempts.ts'), local('A worktree'), ['listAttempts']),
  ...rows(() => import('./inbox/seen.ts'), local('The inbox'), ['markSeen']),
  ...rows(() => import('./operations/files.ts'), local('That'), ['findFolder', 'findPicture']),
  ...rows(() => import('./operations/server.ts'), local('That'), ['codexHome', 'readServer', 'endServer']),
  ...rows(() => import('./chat/find-message.ts'), local('That'), ['findMessage']),
  ...rows(threadActions, LISTING, ['latestThread']),
  ...rows(threadActions, local('Attaching an image'), ['findFile']),

  ...rows(chat, { isFeed: true }, ['chat']),
  ...rows(chat, { on: 'chat' }, ['sendMessage', 'queueMessage', 'takeBack', 'resumeQueue', 'finishSending']),
  ...rows(chat, { on: 'chat' }, ['connect', 'interruptChat', 'answerRequest', 'answerQuestion']),
  ...rows(chat, { on: 'chat' }, ['loadEarlierTurns', 'forkChat']),
  ...rows(chatRewind, { on: 'chat' }, ['listPrompts', 'revertChat']),
  ...rows(chatRewind, { on: 'chat', ...local('A checkpoint') }, [
    'rewindChat',
    'checkpointCover',
    'setCheckpointCover',
  ]),
  ...rows(controls, { on: 'chat' }, ['account', 'rateLimits', 'mcpServers', 'skills', 'completePath', 'remoteControl']),
  ...rows(controls, { on: 'chat' }, ['shellCommand', 'backgroundCommands', 'stopCommand', 'review', 'compact']),
  ...rows(controls, { on: 'chat' }, ['goal', 'setGoal', 'clearGoal', 'signInWithCode', 'signInWithKey', 'signOut']),
  // The browser hands its answer to a port on its own machine, where a remote server is not listening.
  ...rows(controls, { on: 'chat', notRemote: NO_BROWSER, notFar: NO_BROWSER }, ['signInWithBrowser']),
  ...rows(() => import('./operations/settings.ts'), { on: 'chat' }, [
    'models',
    'profiles',
    'setModel',
    'stepEffort',
    'setAccess',
    'setPlanning',
  ]),
  ...rows(() => import('./operations/git.ts'), { on: 'chat', ...local('Reading the repository') }, [
    'gitChanges',
    'gitBranches',
    'gitCommits',
  ]),

  ...rows(tasks, { isFeed: true, ...LISTING }, ['tasks']),
  ...rows(tasks, { isFeed: true, on: 'tasks' }, ['taskPreview', 'taskSearch']),
  ...rows(tasks, { on: 'tasks' }, ['loadTasks', 'refreshTasks', 'syncTasks', 'taskDetails']),
  ...rows(tasks, { on: 'tasks' }, ['startTask', 'replyToTask', 'answerTask', 'stopTask']),
  ...rows(() => import('./operations/task-folder.ts'), { on: 'tasks' }, [
    'folderFiles',
    'folderSkills',
    'folderModels',
    'trustFolder',
  ]),

  ...rows(review, local('A review'), ['readChanges', 'readHunks', 'searchChanges']),
  ...rows(review, local('A review'), ['noteReview', 'discardChange', 'restoreChange']),

  ...rows(trajectory, { isFeed: true, ...local('The trajectory') }, ['trajectory']),
  ...rows(trajectory, local('The trajectory'), ['writeTrajectory']),
  ...rows(trajectory, { isFeed: true, on: 'trajectory' }, [
    'subagentTrajectory',
    'trajectorySurvey',
    'trajectorySearch',
  ]),
  ...rows(trajectory, { on: 'trajectory' }, ['loadEarlierRecords', 'loadAllRecords', 'findRecord', 'readRecord']),
  ...rows(trajectory, { on: 'trajectory' }, [
    'loadManyRecords',
    'loadLaterRecords',
    'showLatestRecords',
    'showRecord',
    'readTurnChanges',
  ]),
};
