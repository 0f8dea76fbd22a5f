// Which tasks a list shows, and in what order. It is pure, and linear in the number of threads.
import type { StateOf } from '../../bridge/host.ts';
import { awaitsReview, isUnread, STATUSES, shownStatus, type Task, worksIn } from '../../thread/task.ts';

export type BoardState = StateOf<'tasks'>;
export type BinEntry = BoardState['bin'][number] & Pick<Task, 'host'>;

/** What needs the user comes first. */
const SECTIONS = ['needs-you', 'failed', 'review', 'working', 'ready', 'held', 'inactive'] as const;
export type Section = (typeof SECTIONS)[number];
export const FILTERS = ['all', ...STATUSES] as const;
export type Filter = (typeof FILTERS)[number];
export type Tab = 'tasks' | 'archive' | 'bin';

export interface ListOptions {
  readonly tab: Tab;
  readonly filter: Filter;
  readonly grouping: 'status' | 'project';
  readonly query: string;
  /** Only the tasks that work in this folder. */
  readonly folder?: string;
  /** Only the tasks of this host, or with `null` those of this machine. */
  readonly host?: string | null;
  readonly showsInternal?: boolean;
  /** A snippet for each thread whose messages hold the query. */
  readonly hits: Readonly<Record<string, string>>;
}

export type Group =
  | { readonly kind: 'status'; readonly name: Section | 'pinned' }
  | { readonly kind: 'project'; readonly name: string; readonly host?: string };

export interface Row {
  readonly task: Task;
  /** The branches that lead to a subagent, such as `│ └ `. */
  readonly branch: string;
  /** The branches that pass under the row. */
  readonly stem: string;
  /** On the first row of a group. */
  heading?: Group & { readonly size: number };
  readonly entry?: BinEntry;
  readonly snippet?: string;
}

export interface Listing {
  readonly rows: readonly Row[];
  readonly counts: Readonly<Record<Filter | 'unread' | 'archive' | 'bin', number>>;
}

export const projectOf = ({ cwd, inbox }: Task) => inbox?.repository ?? cwd;

export function sectionOf(task: Task): Section {
  const status = shownStatus(task);
  if (status === 'failed' || !awaitsReview(task)) return status;
  return task.inbox?.ending === 'failed' ? 'failed' : 'review';
}

/** `keep` stays listed though its status has left the filter, so that a row never slips away under the cursor. */
export function listTasks(board: Pick<BoardState, 'tasks' | 'bin'>, options: ListOptions, keep?: string): Listing {
  const { tab, filter, hits, host } = options;
  const onIt = <One extends { host?: string }>(all: readonly One[]) =>
    host === undefined ? all : all.filter((one) => (one.host ?? null) === host);
  const [tasks, bin] = [onIt(board.tasks), onIt<BinEntry>(board.bin)];
  const binned = new Set(bin.flatMap((entry) => entry.members));
  // A thread with no file cannot be archived, so only its record says that it is in the bin.
  const isBinned = (task: Task) => binned.has(task.id) && task.status === 'inactive';
  // A review's own thread is no task: the thread that asked for it shows its work. Only a request must be seen.
  const isListed = (task: Task) => !task.internal || options.showsInternal || task.approval !== undefined;
  const active = tasks.filter((task) => !task.archived && !isBinned(task) && isListed(task));
  const archived = tasks.filter((task) => task.archived && !binned.has(task.id));
  const counts = {
    all: active.length,
    archive: archived.length,
    bin: bin.length,
    unread: active.filter(isUnread).length,
  } as Record<keyof Listing['counts'], number>;
  for (const status of STATUSES) counts[status] = 0;
  for (const task of active) counts[shownStatus(task)]++;

  const words = options.query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = (task: Task) => {
    if (options.folder && !worksIn(options.folder, task.cwd, task.inbox)) return false;
    if (words.length === 0 || hits[task.id] !== undefined) return true;
    const text =
      `${task.title}\n${task.cwd}\n${task.inbox?.repository ?? ''}\n${task.goal?.objective ?? ''}\n${task.host ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word) || word === task.id);
  };
  if (tab === 'bin') return { counts, rows: bin.map((entry) => binRow(entry, hits)).filter(({ task }) => found(task)) };

  const inFilter = (task: Task) =>
    tab === 'archive' || filter === 'all' || shownStatus(task) === filter || task.id === keep;
  const { roots, children } = families(tab === 'tasks' ? active : archived, (task) => inFilter(task) && found(task));
  const sectionOfFamily = (task: Task): Section => {
    let section = sectionOf(task);
    // Only a subagent that is running lends its status to the family.
    for (const child of children.get(task.id) ?? []) {
      const own = sectionOfFamily(child);
      if (own === 'needs-you' || (own === 'working' && section !== 'needs-you')) section = own;
    }
    return section;
  };

  const byStatus = tab === 'tasks' && options.grouping === 'status';
  const groups = new Map<string, Task[]>(['pinned', ...SECTIONS].map((name) => [name, []]));
  const statusGroups = groups.size;
  for (const root of roots) {
    const name = byStatus ? sectionOfFamily(root) : `${root.host ?? ''}:${projectOf(root)}`;
    append(groups, root.pinned && tab === 'tasks' ? 'pinned' : name, root);
  }

  const rows: Row[] = [];
  const add = (task: Task, branch: string, stem: string) => {
    rows.push({ task, branch, stem, snippet: hits[task.id] });
    children.get(task.id)?.forEach((child, index, { length }) => {
      add(child, stem + (index < length - 1 ? '├ ' : '└ '), stem + (index < length - 1 ? '│ ' : '  '));
    });
  };
  for (const [index, [name, members]] of [...groups].entries()) {
    const start = rows.length;
    for (const root of members) add(root, '', '');
    const project = { kind: 'project', name: name.slice(name.indexOf(':') + 1), host: members[0]?.host };
    const group = (index < statusGroups ? { kind: 'status', name } : project) as Group;
    const first = rows[start];
    if (first) first.heading = { ...group, size: rows.length - start };
  }
  return { rows, counts };
}

/** The wanted tasks and their ancestors, as trees. A subagent whose parent is not among `tasks` is a root. */
function families(tasks: readonly Task[], wanted: (task: Task) => boolean) {
  const parentIds = new Set<string | null>();
  for (const task of tasks) if (task.parentId) parentIds.add(task.parentId);
  const parents = new Map<string | null, Task>();
  for (const task of tasks) if (parentIds.has(task.id)) parents.set(task.id, task);

  const matches = tasks.map(wanted);
  const ancestors = new Set<Task>();
  tasks.forEach((task, index) => {
    if (!matches[index] || !task.parentId) return;
    for (let up = parents.get(task.parentId); up && !ancestors.has(up); up = parents.get(up.parentId))
      ancestors.add(up);
  });

  const roots: Task[] = [];
  const children = new Map<string, Task[]>();
  tasks.forEach((task, index) => {
    if (!matches[index] && !ancestors.has(task)) return;
    if (task.parentId && parents.has(task.parentId)) append(children, task.parentId, task);
    else roots.push(task);
  });
  return { roots, children };
}

function append(lists: Map<string, Task[]>, key: string, task: Task): void {
  const list = lists.get(key);
  if (list) list.push(task);
  else lists.set(key, [task]);
}

function binRow(entry: BinEntry, hits: ListOptions['hits']): Row {
  const { id, name, title, cwd, binnedAt, host } = entry;
  const flags = { parentId: null, headless: false, pinned: false, archived: true };
  const task: Task = { id, name, title, cwd, host, updatedAt: binnedAt, status: 'inactive', ...flags };
  return { task, branch: '', stem: '', entry, snippet: hits[id] };
}
