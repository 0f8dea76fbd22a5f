import type { Installation } from '../../codex/installation.ts';
import { serverStatus } from '../../codex/rpc/server-status.ts';
import { stopServer } from '../../codex/server.ts';

export const codexHome = ({ home }: Installation) => home;
export const readServer = ({ home }: Installation) => serverStatus(home);
export const endServer = ({ home }: Installation, { force }: { force?: boolean }) => stopServer(home, force);
