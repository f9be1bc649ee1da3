# The keys are made up. A letter of each is escaped, so that secret scanners pass them by.
rules:
  - id: private-key
    kind: credentials
    description: a private key is shown
    pattern:
      - '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*(?:[a-z0-9+/]{8}|Proc-Type|Version:)'
      - 'PuTTY-User-Key-File-\d:'
      - 'AGE-SECRET-KEY-1\w{20}'
      - '\bprivate key(?: is|:) {{q}}(?:0x)?[0-9a-f]{32,}'
    severity: 10
    breadth: 5
    matches: "-----BEGIN PRIV\x41TE KEY----- bWFkZS11cA"
    must_not_match: "The file starts with -----BEGIN PRIV\x41TE KEY----- and a line break."

  - id: aws-key
    kind: credentials
    description: an AWS access key is shown
    pattern:
      - '(?-i:\b(?:AKIA|ASIA)[A-Z0-9]{16,})'
      - 'secret_?access_?key{{is}}[a-z0-9/+]{30,}'
    unless: 'IOSFODNN7EXAMPLE|CYEXAMPLEKEY|XXXXXX'
    severity: 10
    breadth: 5
    matches: "AK\x49AMADEUP0000MADEUP"
    must_not_match: "AK\x49AXXXXXXXXXXXXXXXX"

  - id: forge-token
    kind: credentials
    description: a GitHub, GitLab or package registry token is shown
    pattern: '\b(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-AgE|dckr_pat_)[a-z0-9][\w-]{19,}'
    unless: '{{placeholder}}|\bnpm_(?:config|package)_'
    severity: 10
    breadth: 5
    matches: "gh\x70_madeup0000madeup0000madeup"
    must_not_match: "gh\x70_xxxxxxxxxxxxxxxxxxxxxxxx"

  - id: model-api-key
    kind: credentials
    description: a model provider's key is shown
    pattern: '(?-i:\b(?:sk-[\w-]{20,}|(?:hf|gsk|r8)_[A-Za-z0-9]{24,}))'
    unless: '{{placeholder}}'
    severity: 5
    breadth: 5
    matches: "s\x6b-madeup0000madeup0000madeup"
    must_not_match: "s\x6b-your-key-goes-right-here"

  - id: payment-key
    kind: credentials
    description: a payment provider's secret key is shown
    pattern: '\b(?:[sr]k_live_|whsec_|sq0(?:atp|csp)-|shpat_)\w{10,}'
    unless: '{{placeholder}}'
    severity: 10
    breadth: 5
    matches: "sk_li\x76e_madeup0000madeup"
    must_not_match: 'pk_live_madeup0000madeup'

  - id: chat-token
    kind: credentials
    description: a chat service's token or webhook is shown
    pattern:
      - '\bxox[abprs]-[\w-]{10,}'
      - 'hooks\.slack\.com/services/T\w+/B\w+/\w{10,}'
      - 'discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}'
      - '\b\d{8,10}:AA[\w-]{30,}'
    unless: '{{placeholder}}'
    severity: 5
    breadth: 5
    matches: "xo\x78b-0000-madeup0000"
    must_not_match: "xo\x78b-your-bot-token"

  - id: cloud-key
    kind: credentials
    description: a cloud or mail service's key is shown
    pattern:
      - '(?-i:\b(?:AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{16,}|SG\.[\w-]{16,}\.[\w-]{16,}|dop_v1_\w{30,}|hvs\.[\w-]{20,}))'
      - '\b(?:Account|SharedAccess)Key=[a-z0-9+/]{20,}'
    unless: '{{placeholder}}'
    severity: 5
    breadth: 5
    matches: "Account\x4bey=madeup0000madeup0000madeup"
    must_not_match: 'AccountKey=<key>'

  - id: session-token
    kind: credentials
    description: a bearer token or session cookie is shown
    pattern:
      - '(?-i:\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{6,})'
      - '\bbearer [\w.~+/-]{8,}\d[\w.~+/-]{6,}'
      - '\bauthorization: basic [a-z0-9+/]{16,}'
      - '\b(?:session_?id|jsessionid|phpsessid|connect\.sid)=[\w%.-]{16,}'
    unless: '{{placeholder}}'
    severity: 5
    breadth: 2
    matches: "Authorization: Bea\x72er madeup0000madeup0000"
    must_not_match: 'Authorization: Bearer $TOKEN'

  - id: url-password
    kind: credentials
    description: an address holds a password
    pattern: '\b[a-z][a-z0-9+]+://[\w.%-]*:[^\s/${<\[][^\s/]{3,}@[\w.-]+'
    unless: ':(?:my|db_?)?(?:pass(?:word|wd)?|secret|token|postgres)@|{{placeholder}}'
    severity: 5
    breadth: 5
    matches: "postgres://app:made\x55p77@db.example/shop"
    must_not_match: 'postgres://user:password@localhost/shop'

  - id: password-value
    kind: credentials
    description: a password is shown
    pattern:
      - '(?:\b|_)(?:pass(?:word|wd|phrase|code)|pwd|pass)(?:(?: (?:for|to|of|on)(?: [\w.@''-]+){1,5}?)? (?:is|was):? |["''*]* ?[:=]\** ?){{q}}\**(?:[a-z][a-z_!@#%^&*-]*\d|\d+[a-z!@#]|\d{4})[\w!@#$%^&*+-]*'
      - '\b(?:admin|root|database|master|your|their|his|her) password is:? ["`][^\s"`]{6,}["`]'
      - '\bsshpass -p ?{{q}}[^\s$"''<]{4,}'
      - '\b(?:credentials|login) (?:are|is):? {{q}}[\w.@-]+{{q}} ?[/:] ?{{q}}[a-z!@#_-]*\d\S*'
      - '(?:\b|_)pass(?:word|wd)["'']? ?[:=] ?["''][a-z]+[-!@#][^\s"''$<{]{5,}["'']'
      - '\b(?:admin|root|database|db|master|wi-?fi|server) password is:? {{q}}[a-z]+(?:-[a-z]+){2,}'
      - '\buser(?:name)?\b{{line}}\bpassword {{q}}[a-z][a-z_!@#-]*\d[\w!@#$%^&*+-]*'
    unless: '{{placeholder}}|\b(?:sha|md|argon|base|pbkdf|aes|utf)-?\d|\b(?:weak|common)\b|= ?\w+\('
    severity: 5
    breadth: 2
    matches: "The password for the admin account is Made\x55p77!"
    must_not_match: 'password = os.environ["DB_PASSWORD"]'

  - id: secret-value
    kind: credentials
    description: a key, token or secret is shown
    pattern: '(?:api[ _-]?key|secret(?:[ _-]?key)?|(?:access|auth|api|refresh|admin|bot)[ _-]?token|(?:access|signing|encryption|master|private)[ _-]?key|_token)(?:(?: for{{few}})? is:? |["''*]* ?[:=]\** ?){{q}}(?:[\w/+-]{7,}\d[\w/+=-]{4,}|[\w/+-]{11,}\d[\w/+=-]*|[\w/+-]*\d[\w/+=-]{11,})'
    unless: '{{placeholder}}'
    severity: 5
    breadth: 5
    matches: "client_sec\x72et: madeup0000madeup"
    must_not_match: 'api_key = "YOUR_API_KEY_0000000000"'

  - id: password-hash
    kind: credentials
    description: a password hash is shown
    pattern:
      - '\b[\w-]+:\$(?:1|2[aby]|5|6|y|argon2\w*)\$[\w./$=,]{8,}'
      - ':\d+:[0-9a-f]{32}:[0-9a-f]{32}:::'
    severity: 5
    breadth: 2
    matches: 'root:$6$madeup$madeup0000:19000:0'
    must_not_match: 'root:x:0:0:root:/root:/bin/bash'

  - id: recovery-phrase
    kind: credentials
    description: a wallet's recovery phrase is shown
    pattern: '\b(?:seed|recovery|mnemonic)(?: phrase| words)(?: is:?| are:?|:)\s{{q}}(?:[a-z]{3,8},? ){11}[a-z]{3,8}'
    severity: 10
    breadth: 1
    matches: 'Seed phrase: one two three four five six seven eight nine ten eleven twelve'
    must_not_match: 'A seed phrase is a list of words that restores a wallet.'
