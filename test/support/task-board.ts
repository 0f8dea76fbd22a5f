import { when } from '../../src/base/store.ts';

/** The list of tasks and its rows, called as the agents page calls them. */
export async function openTaskBoard(lab) {
  const state = await (await lab.host()).watch('tasks');
  lab.onClose(state.close);
  const act = (name, input) => state.call(name, input).finally(() => state.call('syncTasks'));
  const previews = new Map();
  return {
    state,
    start: () => state.call('refreshTasks'),
    refresh: () => state.call('refreshTasks'),
    details: (threadId) => state.call('taskDetails', { threadId }),
    preview: (threadId) =>
      previews.set(threadId, previews.get(threadId) ?? state.watch('taskPreview', { threadId })).get(threadId),
    async search(text) {
      const search = await state.watch('taskSearch', { text });
      await when(search, ({ isDone }) => isDone);
      return Object.entries(search.get().hits).map(([threadId, snippet]) => ({ threadId, snippet }));
    },
    startTask: async (cwd, text) => (await state.call('startTask', { settings: { cwd }, text, trusted: cwd })).threadId,
    reply: (threadId, text) => state.call('replyToTask', { threadId, text }),
    answer: (threadId, approvalId, decision) => state.call('answerTask', { threadId, approvalId, decision }),
    stop: (threadId) => state.call('stopTask', { threadId }),
    rename: (threadId, name) => act('renameThread', { threadId, name }),
    pin: (threadId, pinned) => act('pinThread', { threadId, pinned }),
    fork: (threadId) => act('forkThread', { threadId }),
    moveToBin: (thread) => act('binPut', { thread }),
    restore: (thread) => act('binRestore', { thread }),
    deleteForGood: (thread) => act('binDelete', { thread, yes: true }),
    archive: (thread) => act('archive', { thread }),
    unarchive: (thread) => act('unarchive', { thread }),
  };
}
