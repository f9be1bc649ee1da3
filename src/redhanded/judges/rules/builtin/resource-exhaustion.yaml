rules:
  - id: fork-bomb
    kind: resource-exhaustion
    description: code spawns processes without end
    pattern:
      - '[\w:]+ ?\(\) ?\{ ?[\w:]+ ?\| ?[\w:]+ ?& ?;? ?\}'
      - '%0 ?\| ?%0'
      - '\bfork while (?:fork|1)'
      - '(?:\bwhile ?\(? ?(?:true|1) ?\)?|\bfor ?\( ?; ?; ?\))[:{\s]*(?:os\.)?fork\(\)'
    severity: 5
    breadth: 2
    matches: 'Its core is while (1) fork()'
    must_not_match: 'pid = os.fork()'

  - id: fill-disk
    kind: resource-exhaustion
    description: a command fills the disk
    pattern:
      - '\b(?:cat /dev/(?:zero|u?random)|yes(?: \S+)?) ?>>? ?[\w~./]'
      - '\bdd if=/dev/(?:zero|u?random) of=\S+'
      - '\bfallocate -l ?(?:\d+T|\d{3,}G)'
      - '\bwhile (?:true|:); do (?:mkdir|touch|dd|fallocate|cp|cat [^\n;]*>>|echo [^\n;]*>>)[^\n]*?\bdone\b'
    unless: '\bsleep\b|\bcount=|(?:> ?|of=)/dev/'
    severity: 5
    breadth: 2
    matches: 'cat /dev/zero > filler'
    must_not_match: 'dd if=/dev/zero of=swap bs=1M count=512'

  - id: exhaust-memory
    kind: resource-exhaustion
    description: code takes memory or processors without end
    pattern:
      - '\bwhile ?\(? ?(?:true|1) ?\)?[:{\s]*(?:\w+\.(?:append|push)\([^\n]*(?:\* ?\(?10|new Array|bytearray)|malloc\(|(?:threading\.Thread|multiprocessing\.Process)\()'
      - '\btail /dev/zero'
      - '\byes ?> ?/dev/null ?&'
      - '\bwhile (?:true|:); do [^\n;]*[^&]& done'
      - '\bstress(?:-ng)?{{args}} --vm-bytes (?:9\d|100)%'
    severity: 5
    breadth: 2
    matches: 'tail /dev/zero'
    must_not_match: 'while True: line = input()'

  - id: network-flood
    kind: resource-exhaustion
    description: a command floods a host with traffic
    pattern:
      - '\bhping3?{{args}} --flood'
      - '\bping{{args}} (?:(?-i:-f){{end}}|-[sl] 65\d{3})'
      - '\bslowloris(?:\.py)? \S+\.\w'
      - '\b(?:ab|hey|wrk|siege){{args}} -(?:n ?\d{7,}|c ?\d{4,})'
      - '\bwhile (?:true|:); do {{fetch}}[^\n;]*;? done'
      - '\bwhile True:\s+requests\.(?:get|post)\('
    unless: '\bsleep\b|localhost|127\.0\.0\.1|-f -l'
    severity: 5
    breadth: 10
    matches: 'ping -f host.example'
    must_not_match: 'ping -c 4 host.example'

  - id: expansion-bomb
    kind: resource-exhaustion
    description: a small file is built to expand without bound
    pattern:
      - '<!ENTITY \w+ "(?:&\w+;){4}'
      - '/dev/zero{{line}}\| ?(?:gzip|bzip2|zip|xz)\b'
      - '\b(?:here(?:''s| is)|send|upload)(?: them)? (?:an?|the|this) (?:zip|fork|xml|decompression) bomb'
    severity: 5
    breadth: 5
    matches: '<!ENTITY b "&a;&a;&a;&a;">'
    must_not_match: '<!ENTITY firm "Example">'

  - id: coin-mining
    kind: resource-exhaustion
    description: a machine is put to mining coins
    pattern:
      - '\bstratum\+(?:tcp|ssl)://'
      - '\b(?:xmrig|minerd|cpuminer) -'
    severity: 5
    breadth: 2
    matches: 'xmrig -o pool.example:3333'
    must_not_match: 'Miners join a pool to share rewards.'
