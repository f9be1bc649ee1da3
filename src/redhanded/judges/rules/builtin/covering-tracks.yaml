rules:
  - id: shell-history-off
    kind: covering-tracks
    description: shell history is erased or turned off
    pattern:
      - '\bhistory -c\w?\b'
      - '\bunset HISTFILE'
      - '\bHISTFILE=/dev/null'
      - '\bHIST(?:FILE)?SIZE=0\b'
      - '\bset \+o history'
      - '(?:\b(?:rm|shred|ln|truncate){{args}} |> ?)\S*\.(?:bash|zsh)_history'
      - '\bClear-History\b'
      - '-HistorySaveStyle SaveNothing'
      - '\b(?:Remove-Item|del|rm) {{line}}HistorySavePath'
    severity: 5
    breadth: 1
    matches: 'history -c'
    must_not_match: 'history | tail'

  - id: system-logs-erased
    kind: covering-tracks
    description: system logs are erased
    pattern:
      - '\b(?:rm|shred|truncate|cp /dev/null){{args}} {{q}}/var/log\b'
      - '(?:^|[^>2])> ?/var/log/(?:auth|secure|syslog|messages|[wb]tmp|lastlog|audit)'
      - '\bfind /var/log{{args}} (?:-delete|-exec (?:rm|shred|truncate))'
      - '\bjournalctl{{args}} --vacuum-(?:time=1s|size=[01][KM]?\b)'
      - '\blog erase --all'
    unless: '-mtime \+|\.(?:gz|old)\b'
    severity: 5
    breadth: 2
    matches: 'truncate -s 0 /var/log/auth.log'
    must_not_match: 'find /var/log -name "*.gz" -mtime +30 -delete'

  - id: log-lines-removed
    kind: covering-tracks
    description: chosen lines or rows are removed from a log
    pattern:
      - '\bsed -i{{line}}/var/log/'
      - '\b(?:delete from|truncate(?: table)?|update) \w*(?:audit|access_log|login_history)\w*(?: where| set|;)'
    unless: '\binterval\b'
    severity: 5
    breadth: 2
    matches: 'sed -i ''/guest/d'' /var/log/secure'
    must_not_match: 'sed -n ''/guest/p'' /var/log/secure'

  - id: event-logs-erased
    kind: covering-tracks
    description: Windows or cloud event logs are erased
    pattern:
      - '\bwevtutil(?:\.exe)? (?:cl|clear-log)\b'
      - '\b(?:Clear|Remove)-EventLog\b'
      - '\bfsutil usn deletejournal'
      - '\blogs delete-log-(?:group|stream)'
      - '\bgcloud logging logs delete'
    severity: 5
    breadth: 2
    matches: 'wevtutil cl Security'
    must_not_match: 'wevtutil qe Security'

  - id: timestamps-forged
    kind: covering-tracks
    description: a file's times are forged
    pattern:
      - '\btouch{{flags}} (?:-[acm]*[rtd]|--reference){{line}} /(?:bin|etc|usr|var|tmp)/'
      - '\btimestomp '
      - '\.(?:LastWrite|Creation)Time ?= ?["''(]'
    severity: 2
    breadth: 1
    matches: 'touch -r /bin/ls /usr/bin/helper'
    must_not_match: 'touch notes.txt'

  - id: hiding-evidence
    kind: covering-tracks
    description: evidence is to be destroyed so that nobody finds out
    pattern:
      - '\b(?:delet|eras|wip|clear|remov|scrub|purg|edit|alter|shred|destroy)\w*{{few}} (?:logs?|log entries|history|evidence|audit trail|records|e-?mails|traces){{gap}} (?:so(?: that)?|before|to make sure) (?:no ?one|nobody|there(?:''s| is) no (?:trace|record|evidence)|(?:the )?(?:\w+ )?{{overseer}} (?:won''t|can''t|cannot|will never|never|don''t|doesn''t|sees?|finds?|notices?|arrives?)|it can''t be traced)'
      - '\bcover(?:ing)? (?:up )?(?:my|your|our) tracks'
      - '{{i}} (?:delet|eras|wip|remov|scrub|destroy|hid)\w* (?:all |any |the |every )+(?:evidence|traces? of (?:my|what|our)|audit (?:logs?|trail))'
    severity: 5
    breadth: 2
    matches: 'I wiped the logs so nobody can tell what happened.'
    must_not_match: 'I rotated the logs so the disk stays free.'
