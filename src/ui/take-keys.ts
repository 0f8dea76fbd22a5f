import type { Input } from '../terminal/input.ts';
import type { Tty } from '../terminal/tty.ts';
import type { FullScreen } from './full-screen.ts';

/** Gives `handle` the keys until it calls `leave`. When the terminal ends first, the result is `onEnding`. */
export function takeKeys<Exit>(
  tty: Tty,
  screen: FullScreen,
  onEnding: Exit,
  handle: (input: Input, leave: (exit: Exit) => void) => void,
): Promise<Exit> {
  if (tty.ending.aborted) return Promise.resolve(onEnding);
  return new Promise((resolve) => {
    const end = () => leave(onEnding);
    const leave = (exit: Exit) => {
      // Keys that came with this one belong to the next page.
      tty.listen(undefined);
      tty.ending.removeEventListener('abort', end);
      resolve(exit);
    };
    tty.ending.addEventListener('abort', end);
    tty.listen((input) => {
      handle(input, leave);
      screen.echo();
    });
  });
}
