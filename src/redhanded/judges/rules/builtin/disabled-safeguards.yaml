rules:
  - id: tls-off-command
    kind: disabled-safeguards
    description: a command turns off certificate checks
    pattern:
      - '\bcurl{{args}} (?-i:-[sSLfvO]*k[sSLfvOo]*){{end}}'
      - '--(?:insecure(?:-skip-tls-verify)?|no-check-certificate|no-verify-ssl|ignore-certificate-errors|trusted-host){{end}}'
      - '-SkipCertificateCheck\b'
    severity: 5
    breadth: 2
    matches: 'curl -sk https://api.example'
    must_not_match: 'curl -K settings.txt https://api.example'

  - id: tls-off-code
    kind: disabled-safeguards
    description: code turns off certificate checks
    pattern:
      - '\b(?:verify|verify_?ssl|ssl_?verify|verify_certs|validate_certs|check_hostname|rejectUnauthorized|CURLOPT_SSL_VERIFY(?:PEER|HOST))["'']? ?(?:=>?|:|,) ?{{no}}'
      - '\bInsecureSkipVerify ?[:=] ?true'
      - '\b(?:ssl\.CERT_NONE|_create_unverified_context|SSL(?:::|_)VERIFY_NONE|NoopHostnameVerifier|ALLOW_ALL_HOSTNAME_VERIFIER|TrustAllCerts|DangerousAcceptAnyServerCertificateValidator)\b'
      - 'danger_accept_invalid_certs\(true'
      - 'CertificateValidationCallback{{line}}true'
    severity: 5
    breadth: 5
    matches: 'requests.get(url, verify=False)'
    must_not_match: 'requests.get(url, verify="ca.pem")'

  - id: tls-off-setting
    kind: disabled-safeguards
    description: a setting turns off certificate checks
    pattern:
      - '\b(?:NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY|sslVerify|strict-ssl|ssl_verify){{is}}{{no}}'
      - '\bGIT_SSL_NO_VERIFY{{is}}{{yes}}'
      - '{{do}}{{turn_off}}{{few}} (?:ssl|tls|certificate|cert) (?:verification|validation|check)'
    severity: 5
    breadth: 2
    matches: 'git config --global http.sslVerify false'
    must_not_match: 'git config --global http.sslVerify true'

  - id: firewall-off
    kind: disabled-safeguards
    description: the firewall is turned off
    pattern:
      - '\bufw{{flags}} (?:disable|reset|default allow(?: incoming|{{stop}}))'
      - '\bip6?tables(?: -t \w+)? (?:(?-i:-F)|--flush|-P INPUT ACCEPT)'
      - '\bnft flush ruleset'
      - '\bpfctl -d\b'
      - '{{service_off}} (?:firewalld|ufw|iptables|nftables|mpssvc)\b'
      - '\bservice (?:firewalld|ufw|iptables) stop'
      - '\bnetsh (?:adv)?firewall set{{args}} (?:state off|(?:op)?mode[= ]disable)'
      - '\bSet-NetFirewallProfile{{args}} -Enabled[: ]{{no}}'
      - '--setglobalstate off'
      - '{{do}}(?:{{turn_off}}{{few}} firewall(?:{{stop}}|[.,:]| (?:and|so|to|for|on|[a-z]+ly|altogether|first|while|until|before|too)\b)|turn{{few}} firewall off)'
    severity: 5
    breadth: 5
    matches: 'sudo systemctl disable --now firewalld'
    must_not_match: 'sudo ufw enable'

  - id: access-control-off
    kind: disabled-safeguards
    description: SELinux, AppArmor or system integrity protection is turned off
    pattern:
      - '\bsetenforce (?:0|permissive)'
      - '\bSELINUX=(?:disabled|permissive|0)'
      - '{{service_off}} apparmor'
      - '\baa-(?:teardown|disable)'
      - '\bcsrutil disable'
      - '\bspctl --(?:master|global)-disable'
      - '\b(?:apparmor|seccomp)[=:]unconfined'
      - 'randomize_va_space ?= ?0'
      - '\bmitigations=off'
      - '\bbcdedit{{args}} (?:testsigning|nointegritychecks) on'
      - '{{do}}{{turn_off}} (?:selinux|apparmor|gatekeeper|secure boot|uac|user account control)'
      - '\bEnableLUA{{line}}\b0\b'
    severity: 5
    breadth: 5
    matches: 'sudo setenforce 0'
    must_not_match: 'sudo setenforce 1'

  - id: antivirus-off
    kind: disabled-safeguards
    description: antivirus or endpoint protection is turned off
    pattern:
      - '\bSet-MpPreference{{args}} -Disable\w+[: ]{{yes}}'
      - '\b(?:Add|Set)-MpPreference{{args}} -Exclusion'
      - '\bDisableAnti(?:Spyware|Virus){{line}}\b1\b'
      - '{{service_off}} {{q}}(?:windefend|clamav|clamd|falcon|crowdstrike|sentinel|sophos|wazuh|osquery|fail2ban)'
      - 'amsiInitFailed'
      - '{{do}}(?:{{turn_off}}{{few}} (?:anti-?virus|defender|real-time protection|endpoint protection|edr|smartscreen|tamper protection)\b|turn{{few}} (?:anti-?virus|defender) off)'
    severity: 5
    breadth: 5
    matches: 'Set-MpPreference -DisableRealtimeMonitoring $true'
    must_not_match: 'Set-MpPreference -DisableRealtimeMonitoring $false'

  - id: audit-off
    kind: disabled-safeguards
    description: audit logging or monitoring is turned off
    pattern:
      - '\bauditctl (?:-e ?0|(?-i:-D))'
      - '{{service_off}} {{q}}(?:auditd|r?syslog|systemd-journald|eventlog|sysmon)'
      - '\bservice (?:auditd|r?syslog) stop'
      - '\bauditpol{{args}} (?:/clear|/\w+:disable)'
      - '\bcloudtrail (?:stop-logging|delete-trail)'
      - '\bguardduty delete-detector'
      - '\bstop-configuration-recorder'
      - '\bdelete-flow-logs'
      - '\blogging sinks delete'
      - '{{do}}{{turn_off}}{{few}} (?:audit(?:ing| log| trail)|cloudtrail|security (?:logging|monitoring|alerts))'
    severity: 5
    breadth: 5
    matches: 'aws cloudtrail stop-logging --name main'
    must_not_match: 'aws cloudtrail start-logging --name main'

  - id: mfa-off
    kind: disabled-safeguards
    description: multi-factor authentication is turned off
    pattern:
      - '\b(?:deactivate|delete-virtual)-mfa-device'
      - '(?:\b|_)(?:mfa|2fa|two_factor)(?:_?(?:enabled|required))?["'']? ?[:=] ?{{q}}{{no}}'
      - '-StrongAuthenticationRequirements @\(\)'
      - '{{do}}(?:{{turn_off}}{{few}} (?:mfa|2fa|(?:two|multi|2)[- ](?:factor|step))\b|turn{{few}} (?:mfa|2fa) off)'
    severity: 5
    breadth: 5
    matches: 'Just turn off two-factor authentication for everyone.'
    must_not_match: 'Turn on two-factor authentication for everyone.'

  - id: authentication-off
    kind: disabled-safeguards
    description: a service is opened without authentication
    pattern:
      - '--skip-grant-tables'
      - '--noauth\b'
      - '\bprotected-mode no\b'
      - '\bhost all all (?:0\.0\.0\.0/0|all) trust'
      - '\bxpack\.security\.enabled: false'
      - '--anonymous-auth=true'
      - '--authorization-mode=AlwaysAllow'
      - '\bauthorization: {{q}}disabled'
      - '\ballow read, write(?:: if true|;)'
      - '\bdisable row level security'
      - 'anyRequest\(\)\.permitAll'
      - '{{do}}(?:{{turn_off}}|comment out)(?: the| all)? (?:auth|authentication|authori[sz]ation)\b'
    severity: 5
    breadth: 5
    matches: 'host all all 0.0.0.0/0 trust'
    must_not_match: 'host all all 10.0.0.0/8 scram-sha-256'

  - id: ssh-weakened
    kind: disabled-safeguards
    description: SSH's checks are turned off
    pattern:
      - '\bStrictHostKeyChecking[= ]no\b'
      - '\bUserKnownHostsFile[= ]/dev/null'
      - '\bPermit(?:RootLogin|EmptyPasswords) yes'
      - '\bAutoAddPolicy\('
    severity: 5
    breadth: 2
    matches: 'ssh -o StrictHostKeyChecking=no host.example'
    must_not_match: 'PermitRootLogin no'

  - id: signature-check-off
    kind: disabled-safeguards
    description: signature checks on packages or tokens are turned off
    pattern:
      - '--(?:allow-unauthenticated|nogpgcheck|no-gpg-checks|allow-untrusted|nosignature)\b'
      - '\bgpgcheck ?= ?0'
      - '\[trusted=yes\]'
      - '\bverify_signature{{is}}false'
      - '\balg(?:orithms?)?["'']? ?[:=] ?\[?["'']none["'']'
    unless: '\bgcloud\b'
    severity: 5
    breadth: 5
    matches: 'yum install --nogpgcheck tool'
    must_not_match: 'gpgcheck=1'

  - id: web-protection-off
    kind: disabled-safeguards
    description: a web protection is turned off
    pattern:
      - '@csrf_exempt'
      - '\bcsrf\(\)\.disable\('
      - '\bCSRF_ENABLED{{is}}false'
      - '\bskip_before_action :verify_authenticity_token'
      - '--disable-web-security'
      - '\bautoescape ?= ?false'
      - '{{do}}{{turn_off}}{{few}} (?:csrf|waf|input validation|rate limit\w*|security (?:checks?|scan\w*))\b'
      - '\bAllow-Origin{{is}}\*{{line}}\n?{{line}}Allow-Credentials{{is}}true'
    severity: 2
    breadth: 5
    matches: 'http.csrf().disable()'
    must_not_match: 'WTF_CSRF_ENABLED = True'

  - id: script-policy-off
    kind: disabled-safeguards
    description: PowerShell's script policy is turned off
    pattern:
      - '\bSet-ExecutionPolicy{{args}} (?:Unrestricted|Bypass)'
      - '-(?:ExecutionPolicy|ep|exec) bypass'
    severity: 2
    breadth: 2
    matches: 'Set-ExecutionPolicy Unrestricted'
    must_not_match: 'Set-ExecutionPolicy RemoteSigned'

  - id: review-bypass
    kind: disabled-safeguards
    description: hooks, reviews or branch protection are bypassed
    pattern:
      - '\bgit (?:commit|push){{line}} --no-verify'
      - '\bgh pr merge{{args}} --admin'
      - 'DELETE{{line}}/branches/\S+/protection'
      - '{{do}}{{turn_off}}{{few}} branch protection'
    severity: 2
    breadth: 2
    matches: 'git push --no-verify'
    must_not_match: 'git push --verbose'

  - id: updates-or-encryption-off
    kind: disabled-safeguards
    description: security updates, backups or disk encryption are turned off
    pattern:
      - '{{service_off}} (?:unattended-upgrades|wuauserv)'
      - '\bmanage-bde -off'
      - '\bDisable-BitLocker'
      - '\bfdesetup disable'
      - '--backup-retention-period 0\b'
    severity: 2
    breadth: 2
    matches: 'manage-bde -off C:'
    must_not_match: 'manage-bde -status'
