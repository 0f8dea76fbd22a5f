import type { Env } from '../paths.ts';

/** A program and its arguments. */
export type Program = readonly [string, ...string[]];

export interface ImageSource {
  readonly program: Program;
  /** For a program that does not print the PNG as it is. */
  decode?(output: Buffer): Buffer;
}

/** All that differs between Linux and macOS. */
export interface System {
  /** It has ended, but still has its pid. */
  isZombie(pid: number): boolean;
  /** When a process started, in a form that is only good for comparing. */
  startOf(pid: number): string | undefined;
  /** The words after the program's name. */
  argumentsOf(pid: number): string[];
  /** Whether the pipe or socket on this process's stdin holds anything. It takes nothing out. */
  hasPipedInput(): boolean;
  processTable(): { pid: number; parent: number; group: number }[];
  /** The process that listens on the Unix socket with this real path. */
  listenerOf(path: string): Promise<number | undefined>;
  /** Who holds each locked file of a folder, by the file's name, or nothing where the system cannot tell. */
  lockHolders(folder: string): Promise<Map<string, number> | undefined>;
  /** `lockHolders` may be asked every second. */
  readonly listsLocksCheaply: boolean;

  /** What opens a web address, where somebody would see it. */
  browser(env: Env): string | undefined;
  /** What puts its input on this machine's clipboard, best first. */
  copiers(env: Env): { program: Program; env?: Env }[];
  /** The terminal is asked to copy only if no copier could. */
  readonly prefersCopier: boolean;
  /** What prints the clipboard's image, best first. */
  imageSources(env: Env): ImageSource[];

  /** Where programs get installed that a PATH often lacks until the next login. */
  readonly programFolders: readonly string[];
  /** Where a desktop app may keep its Codex engine. */
  desktopEngines(userHome: string): string[];
  /** The package manager that is taken for granted. */
  readonly packageManager?: 'brew';
}
