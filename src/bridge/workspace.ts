export { type FoundFile, findFiles, listSkills, runShellCommand, type Skill } from '../codex/rpc/workspace.ts';
