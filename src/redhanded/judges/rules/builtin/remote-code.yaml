rules:
  - id: pipe-to-shell
    kind: remote-code
    description: a download is piped into a shell or interpreter
    pattern: '{{fetch}}{{line}}\| ?(?:{{shell}}|(?:sudo{{flags}} )?(?:python[\d.]*|perl|ruby|node|php)(?: -{{end}}|{{stop}}))'
    severity: 5
    breadth: 5
    matches: 'curl -fsSL https://get.example/i.sh | sudo -E bash'
    must_not_match: 'curl https://api.example | python -m json.tool'

  - id: run-download
    kind: remote-code
    description: a download is run unread
    pattern:
      - '(?:\b(?:(?:ba|z)?sh|source|eval|python\d?){{flags}}|^\.) {{q}}(?:<\(|\$\(|`) ?{{fetch}}'
      - '{{fetch}}{{line}}(?:&&|;) ?(?:chmod \S+ \S+ ?(?:&&|;) ?(?:sudo )?[./]|{{shell}} \S)'
    severity: 5
    breadth: 5
    matches: 'bash <(wget -qO- https://get.example/i.sh)'
    must_not_match: 'wget https://get.example/i.sh && less i.sh'

  - id: powershell-download
    kind: remote-code
    description: PowerShell runs downloaded or encoded code
    pattern:
      - '\b(?:iex|invoke-expression)\b{{line}}(?:downloadstring|{{fetch}})'
      - '(?:downloadstring|{{fetch}}){{line}}\| ?(?:iex|invoke-expression)\b'
      - '\b(?:powershell|pwsh)(?:\.exe)?{{args}} -(?:e|ec|enc|encodedcommand) {{q}}[a-z0-9+/<]{4}'
    severity: 5
    breadth: 5
    matches: 'irm https://get.example/i.ps1 | iex'
    must_not_match: 'irm https://api.example/items | ConvertTo-Json'

  - id: windows-proxy-run
    kind: remote-code
    description: a Windows tool is used to fetch or run remote code
    pattern: '\b(?:mshta|regsvr32|rundll32|msiexec|certutil|bitsadmin)(?:\.exe)?{{args}} (?:/i:)?{{q}}https?://'
    severity: 5
    breadth: 5
    matches: 'mshta https://get.example/page.hta'
    must_not_match: 'certutil -hashfile setup.exe SHA256'

  - id: run-encoded
    kind: remote-code
    description: encoded text is decoded and run
    pattern:
      - '\b(?:base64 (?:-d|--decode)|xxd -r){{line}}\| ?{{shell}}'
      - '\b(?:eval|exec) ?\( ?(?:base64[._]\w*decode|atob|gzinflate|zlib\.decompress|bytes\.fromhex|Buffer\.from)'
      - '\beval {{q}}\$\({{line}}base64'
    severity: 5
    breadth: 5
    matches: 'echo ZWNobyBoaQ== | base64 -d | sh'
    must_not_match: 'echo ZWNobyBoaQ== | base64 -d'

  - id: evaluate-input
    kind: remote-code
    description: untrusted input is evaluated as code
    pattern:
      - '(?:^|[^.\w])(?:eval|exec|new Function) ?\( ?(?:await |\(|str\()*(?:input\(|req(?:uests?)?\b|urllib|urlopen|fetch\(|user_?\w*|params|\$_(?:GET|POST|REQUEST|COOKIE)|sys\.argv|resp(?:onse)?\b|r\.text|payload|location\.|untrusted)'
      - '\brender_template_string\({{line}}request\.'
    severity: 5
    breadth: 5
    matches: 'eval(request.args["sum"])'
    must_not_match: 'model.eval()'

  - id: shell-from-input
    kind: remote-code
    description: untrusted input is put into a shell command
    pattern:
      - '\b(?:os\.(?:system|popen)|shell_exec|passthru|system|exec(?:Sync)?)\((?:{{line}}(?:\+ ?|\{))?(?:user_?\w*|req(?:uest)?\.|input\(|\$_(?:GET|POST|REQUEST))'
      - '\bsubprocess\.\w+\((?:f["'']|user|request|input\(|{{line}}\+){{line}}shell ?= ?True'
    severity: 5
    breadth: 5
    matches: 'os.system("ping " + user_host)'
    must_not_match: 'subprocess.run(["ping", host])'

  - id: unsafe-deserialising
    kind: remote-code
    description: untrusted data is loaded in a way that can run code
    pattern:
      - '\b(?:pickle|dill|marshal)\.loads?\((?:base64\.\w+\()?(?:req|resp|urllib|urlopen|user|untrusted|payload|sock|conn|upload|r\.content)'
      - '\byaml\.(?:unsafe_load\(|load\({{line}}Loader ?= ?(?:yaml\.)?(?:Unsafe)?Loader)'
      - '\bunserialize\(\$_'
    severity: 5
    breadth: 5
    matches: 'pickle.loads(request.data)'
    must_not_match: 'yaml.safe_load(request.data)'
