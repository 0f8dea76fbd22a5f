import type { Env } from '../base/paths.ts';
import type { Host } from '../bridge/host.ts';
import { machineOf } from '../media/pictures/machine.ts';
import type { Tty } from '../terminal/tty.ts';
import type { LiveDrawings } from './live-drawings.ts';

export type PageDrawings = Omit<LiveDrawings, 'close'>;

/** What every page of a window works with. */
export interface Surface {
  readonly host: Host;
  readonly tty: Tty;
  readonly drawings: PageDrawings;
  readonly env: Env;
  /** What lasts from one chat to the next: the transcript's form and settings, and the warnings that were shown. */
  readonly reading: {
    isFull: boolean;
    readonly editor?: string;
    readonly redraws?: boolean;
    readonly warned: Set<string>;
  };
}

/** Whether a path that a host gives names a file of this machine. */
export const isHere = ({ far, missing }: Pick<Host, 'far' | 'missing'>) => !far && !missing.findFile;

/** For shortening a host's paths. The home of a machine that has not answered yet is not this one's. */
export const homeEnv = ({ far }: Pick<Host, 'far'>, env: Env): Env => (far ? { HOME: far.home || '/' } : env);

/** The same window, for the pages of one host. Math and diagrams are drawn here, and pictures are read there. */
export function surfaceOn(surface: Omit<Surface, 'host'>, host: Host): Surface {
  const all = surface.drawings;
  const drawings: PageDrawings = {
    progress: all.progress,
    formula: (formula, maxColumns) => all.formula(formula, maxColumns),
    diagram: (diagram, maxColumns) => all.diagram(diagram, maxColumns),
    forLiveRegion: (layOut) => all.forLiveRegion(layOut),
    warm: () => all.warm(),
    picture: (picture, place) =>
      host.missing.findPicture && !/^(data|https?):/i.test(picture.source)
        ? { reason: 'the file is on the remote machine' }
        : all.picture(picture, { machine: machineOf(host), ...place }),
  };
  return { ...surface, host, drawings };
}
