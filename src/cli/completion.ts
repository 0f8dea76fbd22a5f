import type { Command, Option } from 'commander';

interface Word {
  readonly name: string;
  readonly help: string;
}

/** What may follow one command, such as `codexy bin put`. */
interface Place {
  readonly path: string;
  readonly words: readonly Word[];
  readonly options: readonly Option[];
}

type ExtraOptions = (command: Command) => readonly Option[];

function placesOf(command: Command, extra: ExtraOptions, path = command.name()): Place[] {
  const help = command.createHelp();
  const words = [
    ...command.commands.map((child) => ({ name: child.name(), help: child.description() })),
    ...(command.registeredArguments[0]?.argChoices ?? []).map((name) => ({ name, help: '' })),
  ];
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command), ...extra(command)];
  return [
    { path, words, options: options.filter(({ hidden }) => !hidden) },
    ...command.commands.flatMap((child) => placesOf(child, extra, `${path} ${child.name()}`)),
  ];
}

const flagsOf = ({ short, long }: Option) => [short, long].filter((flag) => flag !== undefined);
const flagWords = ({ options }: Place) =>
  options.flatMap((option) => flagsOf(option).map((name) => ({ name, help: option.description })));
const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** One arm of a `case` on "PATH:PREVIOUS WORD" for each option that takes a value. */
const valueArms = (places: Place[], offer: (choices: string[]) => string) =>
  places.flatMap(({ path, options }) => {
    const arm = (some: Option[], choices: string[]) => {
      const patterns = some.flatMap(flagsOf).map((flag) => quote(`${path}:${flag}`));
      return `    ${patterns.join('|')}) ${offer(choices)};;`;
    };
    const open = options.filter(({ required, argChoices }) => required && !argChoices);
    const closed = options.flatMap((option) => (option.argChoices ? [arm([option], option.argChoices)] : []));
    return open.length > 0 ? [...closed, arm(open, [])] : closed;
  });

/** Sets `at` to the command that `words` name, in syntax that zsh and the bash 3 of macOS share. */
function walk(places: Place[], words: string): string {
  return `  for word in ${words}; do
    case "$at:$previous" in
${valueArms(places, () => '').join('\n')}
    *) case "$at $word" in ${places.map(({ path }) => quote(path)).join('|')}) at="$at $word";; esac;;
    esac
    previous=$word
  done`;
}

function bash(places: Place[]): string {
  const offer = (names: string[]) => `offered=${quote(names.join(' '))}`;
  const arms = places.flatMap((place) => [
    `      ${quote(`${place.path}:-`)}*) ${offer(flagWords(place).map(({ name }) => name))};;`,
    `      ${quote(`${place.path}:`)}*) ${offer(place.words.map(({ name }) => name))};;`,
  ]);
  return `_codexy() {
  local at=codexy previous= word offered= current=\${COMP_WORDS[COMP_CWORD]}
${walk(places, `"\${COMP_WORDS[@]:1:COMP_CWORD-1}"`)}
  case "$at:$previous" in
${valueArms(places, offer).join('\n')}
    *) case "$at:$current" in
${arms.join('\n')}
    esac;;
  esac
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _codexy codexy`;
}

function zsh(places: Place[]): string {
  const offer = (words: readonly Word[]) =>
    `offered=(${words.map(({ name, help }) => quote(help ? `${name}:${help}` : name)).join(' ')})`;
  const arms = places.flatMap((place) => [
    `      ${quote(`${place.path}:-`)}*) ${offer(flagWords(place))};;`,
    `      ${quote(`${place.path}:`)}*) ${offer(place.words)};;`,
  ]);
  return `#compdef codexy
_codexy() {
  local at=codexy previous= word
  local -a offered
${walk(places, `"\${(@)words[2,CURRENT-1]}"`)}
  case "$at:$previous" in
${valueArms(places, (choices) => offer(choices.map((name) => ({ name, help: '' })))).join('\n')}
    *) case "$at:$PREFIX" in
${arms.join('\n')}
    esac;;
  esac
  _describe codexy offered || _files
}
# It is either loaded from fpath, as the function itself, or sourced.
if [[ $funcstack[1] == _codexy ]]; then _codexy "$@"; else compdef _codexy codexy; fi`;
}

function fish(places: Place[]): string {
  const text = (value: string) => `'${value.replace(/['\\]/g, '\\$&')}'`;
  const lines = places.flatMap(({ path, words, options }) => {
    const complete = `complete -c codexy -n ${text(`__codexy_at "${path}"`)}`;
    return [
      ...words.map(({ name, help }) => `${complete} -f -a ${name} -d ${text(help)}`),
      ...options.map(({ short, long, required, argChoices, description }) => {
        const value = argChoices ? `-x -a ${text(argChoices.join(' '))}` : required && '-r';
        const parts = [complete, short && `-s ${short.slice(1)}`, long && `-l ${long.slice(2)}`, value];
        return `${parts.filter(Boolean).join(' ')} -d ${text(description)}`;
      }),
    ];
  });
  const valued = places.flatMap(({ path, options }) =>
    options.flatMap((option) => (option.required ? flagsOf(option) : [])).map((flag) => text(`${path}:${flag}`)),
  );
  return `function __codexy_at
  set -l at codexy
  set -l previous
  for word in (commandline -opc)[2..]
    if not contains -- "$at:$previous" ${valued.join(' ')}
      and contains -- "$at $word" ${places.map(({ path }) => text(path)).join(' ')}
      set at "$at $word"
    end
    set previous $word
  end
  test "$at" = "$argv[1]"
end
${lines.join('\n')}`;
}

/** `extra` gives the options that a command takes and the tree does not declare. */
export function completionScript(shell: 'bash' | 'zsh' | 'fish', program: Command, extra: ExtraOptions): string {
  return `${{ bash, zsh, fish }[shell](placesOf(program, extra))}\n`;
}
