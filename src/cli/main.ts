import type { EarlyComposer } from '../terminal/early-composer.ts';
import { runProgram } from './program.ts';

/** Given by the launcher. */
declare const earlyComposer: EarlyComposer | undefined;

void runProgram(process.argv.slice(2), earlyComposer);
