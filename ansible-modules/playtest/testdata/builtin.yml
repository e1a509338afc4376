# Tasks for ansible.builtin, and what they become. Each runs in a folder of its
# own, on the path `f` unless it says otherwise.
#
#   before   the content of f, if it exists
#   setup    a shell command that prepares the folder
#   ours     the module, then options to add; null removes one
#   differs  the outcome under each, where docs/guides/migrating.md says they differ

# lineinfile
- {name: append, before: "a=1\n", lineinfile: {line: b=2}, ours: [line]}
- {name: append after no final newline, before: "a=1", lineinfile: {line: b=2}, ours: [line]}
- {name: line is there, before: "a=1\nb=2\n", lineinfile: {line: a=1}, ours: [line]}
- {name: a comment is no match, before: "#Opt yes\n", lineinfile: {line: Opt yes}, ours: [line]}
- {name: same first word, before: "nameserver a\n", lineinfile: {line: nameserver b}, ours: [line, {match: exact}]}
- {name: create with parents and mode, lineinfile: {path: x/y/f, line: a, create: "yes", mode: "0600"}, ours: [line]}
- {name: no create, lineinfile: {line: a, create: false}, ours: [line]}
- {name: replace, before: "a\nPort 22\nz\n", lineinfile: {regexp: ^Port, line: Port 2222}, ours: [line]}
- {name: replace a comment, before: "#Port 22\n", lineinfile: {regexp: '^#?Port\s', line: Port 2222}, ours: [line]}
- {name: regexp already right, before: "Port 22\n", lineinfile: {regexp: ^Port, line: Port 22}, ours: [line]}
- {name: regexp finds nothing, before: "a\n", lineinfile: {regexp: ^Port, line: Port 22}, ours: [line]}
- {name: regexp misses the line itself, before: "new\n", lineinfile: {regexp: ^old$, line: new}, ours: [line]}
- {name: lookahead, before: "k a\nk b\n", lineinfile: {regexp: "^k (?!a)", line: k c}, ours: [line]}
- {name: inline flag, before: "PORT 1\n", lineinfile: {regexp: "(?i)^port", line: Port 2}, ours: [line]}
- {name: last match, before: "k 1\nk 2\n", lineinfile: {regexp: ^k, line: k 3}, ours: [line, {on_multiple: last}]}
- {name: first match, before: "k 1\nk 2\n", lineinfile: {regexp: ^k, line: k 3, firstmatch: true}, ours: [line, {on_multiple: first}]}
- {name: search_string, before: "a.b=1\naxb=1\n", lineinfile: {search_string: a.b, line: a.b=2}, ours: [line, {search_string: null, regexp: 'a\.b'}]}
- {name: backrefs, before: "opt = old\n", lineinfile: {regexp: '^(opt\s*=\s*).*', line: '\1new', backrefs: true}, ours: [line]}
- {name: named backrefs, before: "v1 x\n", lineinfile: {regexp: '^(?P<k>v\d) ', line: '\g<k> y', backrefs: true}, ours: [line]}
- {name: backrefs without a match, before: "a\n", lineinfile: {regexp: ^(b), line: '\1c', backrefs: true}, ours: [line]}
- {name: insertafter the last, before: "s\ns\nz\n", lineinfile: {line: x, insertafter: ^s}, ours: [line]}
- {name: insertafter the first, before: "s\ns\nz\n", lineinfile: {line: x, insertafter: ^s, firstmatch: true}, ours: [line]}
- {name: insertafter nothing, before: "a\n", lineinfile: {line: x, insertafter: ^s}, ours: [line]}
- {name: insertbefore, before: "a\nexit 0\n", lineinfile: {line: x, insertbefore: ^exit}, ours: [line]}
- {name: insertbefore BOF, before: "a\n", lineinfile: {line: x, insertbefore: BOF}, ours: [line]}
- {name: an anchor moves nothing, before: "k 1\ns\n", lineinfile: {regexp: ^k, line: k 2, insertafter: ^s}, ours: [line]}
- {name: absent, before: "a\nb\na\n", lineinfile: {line: a, state: absent}, ours: [line]}
- {name: absent by regexp, before: "k 1\nb\nk 2\n", lineinfile: {regexp: ^k, state: absent}, ours: [line]}
- {name: absent from no file, lineinfile: {line: a, state: absent}, ours: [line]}
- {name: mode alone changes, before: "a\n", lineinfile: {line: a, mode: "0600"}, ours: [line]}
- {name: the mode is kept, setup: echo a >f; chmod 751 f, lineinfile: {line: b}, ours: [line]}
- {name: a line through a symlink, setup: echo a >t; ln -s t f, lineinfile: {line: b}, ours: [line]}
- {name: validate refuses, before: "a\n", lineinfile: {line: b, validate: grep -q c %s}, ours: [line]}
- {name: text beyond ASCII, before: "é=1\n", lineinfile: {regexp: '^\w=', line: é=日本}, ours: [line]}

# blockinfile
- {name: add a block, before: "a\n", blockinfile: {block: "x\ny\n"}, ours: &block [block, {marker: "# {mark} ANSIBLE MANAGED BLOCK"}]}
- {name: block after no final newline, before: "a", blockinfile: {block: x}, ours: *block}
- {name: block is there, before: &marked "a\n# BEGIN ANSIBLE MANAGED BLOCK\nx\n# END ANSIBLE MANAGED BLOCK\nz\n", blockinfile: {block: x}, ours: *block}
- {name: replace a block, before: *marked, blockinfile: {block: "p\n\nq"}, ours: *block}
- {name: remove a block, before: *marked, blockinfile: {state: absent}, ours: *block}
- {name: a second block, before: *marked, blockinfile: {content: w, marker: "<!-- {mark} -->"}, ours: [block]}
- {name: block after an anchor, before: "a\nz\n", blockinfile: {block: x, insertafter: ^a}, ours: *block}
- {name: block at the start, before: "a\n", blockinfile: {block: x, insertbefore: BOF}, ours: *block}
- {name: block in a new file, blockinfile: {block: x, create: true, mode: "0640"}, ours: *block}

# copy
- {name: new content, copy: {content: "a\n"}, ours: [file]}
- {name: same content, before: "a", copy: {content: a}, ours: [file]}
- {name: other content keeps the mode, setup: echo a >f; chmod 600 f, copy: {content: "b\r\n"}, ours: [file]}
- {name: same content and a new mode, before: "a", copy: {content: a, mode: 0o755}, ours: [file]}
- {name: a source, copy: {src: site/page, mode: "u=rw,g=r,o="}, ours: [file]}
- {name: a source on the target, setup: echo a >t, copy: {src: "{{ here }}/t", remote_src: true}, ours: [file]}
- {name: a folder's content, copy: {src: site/, mode: "0640", directory_mode: "0750"}, ours: [tree, {directory_mode: null, dir_mode: "0750"}]}

# file
- {name: new directory, file: {state: directory}, ours: &dir [dir, {state: null}]}
- {name: directory is there, setup: mkdir -m 700 f, file: {state: directory}, ours: *dir}
- {name: setgid directory, setup: mkdir f, file: {state: directory, mode: "2775"}, ours: *dir}
- {name: a file is no directory, before: "a", file: {state: directory}, ours: *dir}
- {name: set a mode, before: "a", file: {mode: "0600"}, ours: [mode]}
- {name: symbolic mode, before: "a", file: {mode: "u+x,go-r"}, ours: [mode]}
- {name: capital X, setup: mkdir -m 700 f, file: {mode: a+rX}, ours: [mode]}
- {name: mode of nothing, file: {mode: "0600"}, ours: [mode]}
- {name: new link, setup: touch t, file: {state: link, src: t}, ours: &link [link, {state: null}]}
- {name: switch a link, setup: touch t u; ln -s u f, file: {state: link, src: t}, ours: *link}
- {name: a file is no link, setup: touch t f, file: {state: link, src: t}, ours: *link}
- {name: remove a file, before: "a", file: {state: absent}, ours: [file]}
- {name: remove a link, setup: touch t; ln -s t f, file: {state: absent}, ours: [link]}
- {name: remove a folder, setup: mkdir f; touch f/a, file: {state: absent}, ours: [dir, {recursive: true}]}

# The differences. Each name starts a row of the guide.
- name: No `regexp`, and another line has the same [key](lines.md)
  before: "Port 22\n"
  lineinfile: {line: Port 23}
  ours: [line]
  differs: ['changed f 644 "Port 22\nPort 23\n"', 'changed f 644 "Port 23\n"']
- name: Several lines match
  before: "k 1\nk 2\n"
  lineinfile: {regexp: ^k, line: k 3}
  ours: [line]
  differs: ['changed f 644 "k 1\nk 3\n"', 'failed f 644 "k 1\nk 2\n"']
- name: The line is twice in one section
  before: "a\na\n"
  lineinfile: {line: a}
  ours: [line]
  differs: ['ok f 644 "a\na\n"', 'changed f 644 "a\n"']
- name: The file is missing, and `create` is not set
  lineinfile: {line: a}
  ours: [line]
  differs: [failed, 'changed f 644 "a\n"']
- name: The line is last, with no final newline
  before: "a"
  lineinfile: {line: a}
  ours: [line]
  differs: ['changed f 644 "a\n"', 'ok f 644 "a"']
- name: The file has CRLF line ends
  before: "a\r\n"
  lineinfile: {line: b}
  ours: [line]
  differs: ['changed f 644 "a\nb\n"', 'changed f 644 "a\r\nb\r\n"']
- name: The file is not UTF-8
  setup: printf '\351\n' >f
  lineinfile: {line: b}
  ours: [line]
  differs: ['failed f 644 "\xe9\n"', 'changed f 644 "\xe9\nb\n"']
- name: "`line` holds a newline"
  before: ""
  lineinfile: {line: "a\nb"}
  ours: [line]
  differs: ['changed f 644 "a\nb\n"', 'failed f 644 ""']
- name: "`backrefs` would change the line again on the next run"
  before: "k=a\n"
  lineinfile: {regexp: ^(k=.*), line: '\1 b', backrefs: true}
  ours: [line]
  differs: ['changed f 644 "k=a b\n"', 'failed f 644 "k=a\n"']
- name: The block is empty
  before: *marked
  blockinfile: {block: ""}
  ours: *block
  differs: ['changed f 644 "a\nz\n"', 'changed f 644 "a\n# BEGIN ANSIBLE MANAGED BLOCK\n# END ANSIBLE MANAGED BLOCK\nz\n"']
- name: The file ends in a `Match` block
  before: "Match User a\n  Banner none\n"
  lineinfile: {line: UseDNS no}
  ours: [line]
  differs: ['changed f 644 "Match User a\n  Banner none\nUseDNS no\n"', 'changed f 644 "UseDNS no\nMatch User a\n  Banner none\n"']
- name: One marker is missing
  before: "# BEGIN\n"
  blockinfile: {block: x, marker: "# {mark}"}
  ours: [block]
  differs: ['changed f 644 "# BEGIN\n# BEGIN\nx\n# END\n"', 'failed f 644 "# BEGIN\n"']
- name: The path is a symlink
  setup: echo a >t; ln -s t f
  copy: {content: b}
  ours: [file]
  differs: ['changed f 644 "b" t 644 "a\n"', 'changed f -> t t 644 "b"']
- name: The file has a second hard link
  setup: echo a >t; ln t f
  copy: {content: b}
  ours: [file]
  differs: ['changed f 644 "b" t 644 "a\n"', 'changed f 644 "b" t 644 "b"']
- name: The parent is missing
  copy: {path: d/f, content: b}
  ours: [file]
  differs: [failed, 'changed d/ 755 d/f 644 "b"']
- name: The path is a directory
  setup: mkdir f
  copy: {src: site/page}
  ours: [file]
  differs: ['changed f/ 755 f/page 644 "page\n"', failed f/ 755]
- name: "`mode: 644`, unquoted"
  before: ""
  file: {mode: 644}
  ours: [mode]
  differs: ['changed f 1204 ""', 'failed f 644 ""']
- name: Parents are created for a directory with a `mode`
  file: {path: d/f, state: directory, mode: "0700"}
  ours: *dir
  differs: [changed d/ 700 d/f/ 700, changed d/ 755 d/f/ 700]
- name: A directory to remove is not empty
  setup: mkdir f f/a
  file: {state: absent}
  ours: [dir]
  differs: [changed, failed f/ 755 f/a/ 755]
- name: A link's target does not exist
  file: {state: link, src: t}
  ours: *link
  differs: [failed, changed f -> t]
- name: The line is there, and others match too
  before: "k 1\nk 2\n"
  lineinfile: {regexp: ^k, line: k 1}
  ours: [line]
  differs: ['changed f 644 "k 1\nk 1\n"', 'ok f 644 "k 1\nk 2\n"']
- name: The file is missing
  blockinfile: {block: x, marker: "{mark}"}
  ours: [block]
  differs: [failed, 'changed f 644 "BEGIN\nx\nEND\n"']
- name: "`src` is a directory, with no trailing slash"
  copy: {src: site/css}
  ours: [tree]
  differs: ['changed f/ 755 f/css/ 755 f/css/style 644 "style\n"', 'changed f/ 755 f/style 644 "style\n"']
- name: A symlink inside a source directory
  setup: mkdir ../linked; ln -s ../../site/page ../linked/l
  copy: {src: "{{ here }}/../linked/"}
  ours: [tree]
  differs: ['changed f/ 755 f/l 644 "page\n"', 'changed f/ 755 f/l -> ../../site/page']
- name: An executable inside a source directory, with no `mode`
  setup: mkdir ../bin; echo >../bin/x; chmod 755 ../bin/x
  copy: {src: "{{ here }}/../bin/"}
  ours: [tree]
  differs: ['changed f/ 755 f/x 644 "\n"', 'changed f/ 755 f/x 755 "\n"']
- name: "`content` is a list or mapping"
  copy: {content: [1]}
  ours: [file]
  differs: ['changed f 644 "[1]"', failed]
- name: "`state: absent`, and something of another type is there"
  before: ""
  file: {state: absent}
  ours: [dir]
  differs: [changed, 'failed f 644 ""']
