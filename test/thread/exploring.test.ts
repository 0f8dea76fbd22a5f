import { expect, test } from 'vitest';
import { looksOf } from '../../src/thread/exploring.ts';

const read = (...paths: string[]) => ({ kind: 'read', paths });
const list = (...paths: string[]) => ({ kind: 'list', paths });
const search = (query: string, ...paths: string[]) => ({ kind: 'search', paths, query });

test.for([
  ['cat a "b c" d\\ e *.md', [read('a', 'b c', 'd e', '*.md')]],
  ['head -n 20 a; tail -5 b\n\n# the rest\ntail -n +3 c;', [read('a'), read('b'), read('c')]],
  ["sed -n '1,200p;300,$p' a", [read('a')]],
  ["sed -n '/^fn [a-z]/,/^}/p' a", [read('a')]],
  ["nl -ba src/a.rs | sed -n '1,220p'", [read('src/a.rs')]],
  ['cd d/ && cat ./a /b ~/c && cd e && ls', [read('d/a', '/b', '~/c'), list('d/e')]],
  ['pwd && ls -la', [list()]],
  ['tree -L 2 -I node_modules src', [list('src')]],
  ["rg --files -g '*.ts' src test | sort | head -50", [list('src', 'test')]],
  ['cd d && rg --files | rg parse', [list('d'), search('parse')]],
  ['rg -n "a|b\\.c$" src/*.ts \\\n  test 2>/dev/null || true', [search('a|b\\.c$', 'src/*.ts', 'test')]],
  ["rg -C 3 --glob='!*.md' -e '--pre' src", [search('--pre', 'src')]],
  ["rg -F -- '$(rm x) > `y`; &' .", [search('$(rm x) > `y`; &', '.')]],
  ['grep -rn --include=*.py "say \\"hi\\"" . 2>&1 | cut -d: -f1 | uniq -c | wc -l', [search('say "hi"', '.')]],
  ['git grep -n TODO -- src', [search('TODO', 'src')]],
  ['find src -maxdepth 2 -type d | sort', [list('src')]],
  ["find . \\( -name '*.ts' -o -name '*.js' \\) -not -path './dist/*'", [search('*.ts', '.')]],
  ['fd -e ts parse src && fd . test', [search('parse', 'src'), list('test')]],
  ["cat a || true && echo '---' &&\n cat 😀", [read('a'), read('😀')]],
] as const)('%j only looks', ([command, looks]) => {
  expect(looksOf(command)).toEqual(looks);
});

test.for([
  [
    'other programs',
    ['npm test', 'git diff', 'cat a && rm a', 'ls\nrm a', 'cat a | tee b', 'ls | xargs rm', 'ls | sh'],
  ],
  ['a program by another route', ['./cat a', '/bin/cat a', 'env cat a', "'git grep' a", 'constructor a', 'c?t a']],
  ['assignments', ['PATH=. cat a', 'PATH=.; cat a', 'export PATH=.; cat a']],
  [
    'redirections',
    ['cat a > b', 'cat a>>b', 'ls 2>b', 'ls &>b', 'ls >/dev/null.b', 'ls 2>&1b', 'ls; echo a >b', 'ls; >b'],
  ],
  ['a descriptor that looks like a value', ['rg a -g 3>/dev/null -e --pre=b']],
  ['heredocs', ['cat <<E\nls\nE', 'cat a <<< b']],
  ['substitutions', ['cat $(b)', 'cat "$(b)"', 'cat `b`', 'cat "`b`"', 'cat <(b)', 'cat $B', 'ls "$[b]"', "ls $'\\''"]],
  ['what a continued line joins', ['cat "$\\\n(b)"', 'ls a\\\n#;rm b', 'ls # a \\\nrm b', 'ls a#;rm b']],
  ['jobs and groups', ['cat a &', 'cat a & cat b', 'ls |& cat', '(ls)', '{ ls; }', 'ls() { rm a; }; ls', 'ls *(e:b:)']],
  ['broken syntax', ["cat 'a", 'cat "a', 'cat a\\', 'cat a |', 'ls &&', '| ls', 'ls ;; ls', 'rg a -g']],
  ['find', ['find . -delete', 'find . -exec rm {} +', 'find . -fprint b', 'find . -ok b \\;', 'find -- . -delete']],
  ['fd', ['fd a -x rm', 'fd -HX rm', 'fd --exec=rm', 'fd -l']],
  ['sed options', ['sed -i 1p a', 'sed -ni 1p a', 'sed -n 1p a -i', 'sed -n -f b a', "sed -n 1p -e 'w b' a"]],
  [
    'sed scripts',
    ["sed -n '1p;w b' a", "sed -n '1e b' a", "sed -n '1p\nw b' a", "sed -n '/a/w b/p' a", 'sed s/a/b/e a'],
  ],
  ['a slash in a bracket', ["sed -n '/[/p;/]/w b/p' a", "sed -n '/[/p;/]/w/p' a"]],
  ['filters', ['ls | sort -o b', 'ls | sort -ro b', 'ls | sort --compress-program=b', 'ls | uniq - b', 'ls; uniq a b']],
  ['tree', ['tree -o b', 'tree -Lo 2 b', 'tree -R -L 1']],
  ['rg', ['rg --pre b a', 'rg --pre=b a', "rg a '--pre' b", 'rg -z a', 'rg --hostname-bin=b a']],
  ['git', ['git grep -O a', 'git grep -nOb a', 'git grep --open a', 'git -c core.pager=b grep a']],
  ['expansions that may give an option', ['sed -n 1p *', 'rg a ""*', 'find . {-delete,}', 'rg a -g{a,} -e --pre=b']],
  ['nothing looked at', ['', 'pwd', 'cd d', 'echo a', 'cat', 'rg', 'tail -f a', 'cd - && ls', 'cd d | ls']],
] as const)('refuses %s', ([, commands]) => {
  expect(commands.filter((command) => looksOf(command))).toEqual([]);
});

test('does not hang on a long command', () => {
  for (const unit of ['a', '"', "'", '\\', ' ', '"a', '/a/p;', '\\/', '[a]', ' a;cd']) {
    for (const start of ['cd ', 'cat "', "sed -n '/"])
      expect(looksOf(`${start}${unit.repeat(1900)}'$`)).toBeUndefined();
  }
  expect(looksOf(`cat ${'a '.repeat(500_000)}`)).toBeUndefined();
});
