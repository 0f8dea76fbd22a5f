import { keyHelpRows } from '../../key-rows.ts';
import { KEYS } from '../../keys.ts';

export const helpRows = (width: number) =>
  keyHelpRows(
    { Tasks: KEYS.tasks, 'In the bin': KEYS.bin },
    { 'Every list': KEYS.list, 'In the archive': KEYS.archive },
    width,
  );
