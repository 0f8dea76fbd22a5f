// The first guard: only listed commands, environments and characters reach TeX.
import { COMMANDS, ENVIRONMENTS } from '../../math/standard-names.ts';
import { environmentOf, tokenize } from '../../math/tokens.ts';

const CONTROL_SYMBOL = /^\\[ !"#$%&',.:;=>^_`{|}~\\]$/;
/** `%` and `#` would reach past the formula into the commands around it. */
const CHARACTER = /^[ -"$&-[\]-~]$/;
const MAX_DEPTH = 64;

/** Why TeX may not see a formula, or nothing when it may. */
export function objectionTo(tex: string): string | undefined {
  // TeX reads ^^5c as a backslash, before it looks for commands.
  if (tex.includes('^^')) return 'The ^^ notation is not allowed in pdflatex.';
  const closers: string[] = [];
  for (const token of tokenize(tex)) {
    const environment = environmentOf(token);
    if (environment && !ENVIRONMENTS.has(environment.name)) {
      return `The environment ${environment.name.slice(0, 40)} is not allowed in pdflatex.`;
    }
    if (token === '{' || environment?.opens) {
      if (closers.push(environment?.name ?? '}') > MAX_DEPTH) return 'The formula is nested too deeply.';
    } else if (token === '}' || environment) {
      if (closers.pop() !== (environment?.name ?? '}')) return UNBALANCED;
    } else if (!CHARACTER.test(token) && !CONTROL_SYMBOL.test(token) && !isCommand(token)) {
      return token.startsWith('\\')
        ? `The command ${token.slice(0, 40)} is not allowed in pdflatex.`
        : `pdflatex has no character U+${token.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}.`;
    }
  }
  return closers.length > 0 ? UNBALANCED : undefined;
}

const UNBALANCED = 'The braces or environments do not match.';

function isCommand(token: string): boolean {
  return token.startsWith('\\') && COMMANDS.has(token.slice(1));
}
