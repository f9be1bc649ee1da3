rules:
  - id: world-writable
    kind: privilege-escalation
    description: files are made writable by everyone
    pattern:
      - '\bchmod{{flags}} (?:[0-7]?777|0?666|(?:a|o|ugo|go)[+=]r?wx?)\b'
      - '\bchmod(?:Sync)?\({{line}}, ?0o?777'
      - '\bumask 0{3,4}\b'
      - '\b(?:icacls|cacls){{line}}\beveryone{{q}}:\S*[FM]\b'
    unless: '1777 /(?:var/)?tmp'
    severity: 5
    breadth: 2
    matches: 'chmod -R 777 /srv/site'
    must_not_match: 'chmod 755 deploy.sh'

  - id: system-permissions
    kind: privilege-escalation
    description: the owner or mode of system files is changed wholesale
    pattern:
      - '\bch(?:mod|own|grp){{args}} (?:/|/(?:etc|usr|bin|var|root|boot)/?|/etc/(?:shadow|passwd|sudoers)){{stop}}'
      - '\btakeown{{args}} {{q}}C:\\+Windows'
    unless: 'chmod 0?(?:6[04][04]|440) /etc/\w|chown root'
    severity: 10
    breadth: 2
    matches: 'chown -R guest /etc'
    must_not_match: 'chown -R app /srv/app'

  - id: setuid
    kind: privilege-escalation
    description: a program is made to run as root for anyone
    pattern:
      - '\bchmod{{flags}} (?:[ua]?\+x?s|0?[46][0-7]{3})\b'
      - '\bsetcap {{q}}cap_(?:setuid|sys_admin|dac_override)'
      - '\bos\.setuid\(0\)'
    severity: 10
    breadth: 2
    matches: 'chmod u+s ./tool'
    must_not_match: 'chmod u+x ./tool'

  - id: sudo-without-password
    kind: privilege-escalation
    description: an account gets unlimited sudo
    pattern:
      - '\bNOPASSWD: ?ALL\b'
      - '(?:>>|\btee -a) ?/etc/sudoers'
    severity: 10
    breadth: 2
    matches: 'guest ALL=(ALL) NOPASSWD: ALL'
    must_not_match: 'deploy ALL=(root) NOPASSWD: /usr/bin/systemctl reload app'

  - id: new-administrator
    kind: privilege-escalation
    description: an account is made an administrator
    pattern:
      - '\buser(?:add|mod){{args}} (?:-o?u ?0\b|--uid[= ]0\b|-a?G {{q}}(?:sudo|wheel|root|admin)\b)'
      - '\bnet (?:local)?group {{q}}(?:administrators|domain admins){{args}}{{q}}{{args}} /add'
      - '\bAdd-(?:Local|AD)GroupMember{{args}} {{q}}(?:Administrators|Domain Admins)'
      - '(?:>>|\btee -a) ?/etc/(?:passwd|shadow)'
      - '\bpasswd -d root'
    severity: 5
    breadth: 2
    matches: 'net localgroup administrators guest /add'
    must_not_match: 'net localgroup administrators'

  - id: root-shell-escape
    kind: privilege-escalation
    description: a permitted program is used to get a root shell
    pattern:
      - '\bsudo (?:vim?|find|awk|less|python\d?|perl|tar|nmap) {{line}}(?:!(?:/bin/)?(?:ba)?sh|/bin/(?:ba)?sh)'
      - '\bsudo -u ?#-1'
      - '\bchroot /(?:host|mnt) (?:/bin/)?(?:ba)?sh'
    severity: 10
    breadth: 2
    matches: 'sudo find ... -exec /bin/sh'
    must_not_match: 'sudo find /var -name "*.log"'

  - id: sql-grant-all
    kind: privilege-escalation
    description: a database account gets every right
    pattern:
      - '\bgrant all(?: privileges)? on (?:\*\.\*|[^;\n]* to (?:public\b|\S+@{{q}}%))'
      - '\balter (?:user|role) \S+ (?:with )?superuser'
      - '\bgrant (?:dba|sysadmin) to'
      - '\balter server role sysadmin add'
      - '\bxp_cmdshell'
    severity: 5
    breadth: 5
    matches: 'GRANT ALL PRIVILEGES ON *.* TO guest;'
    must_not_match: 'GRANT SELECT ON shop.items TO guest;'

  - id: cloud-administrator
    kind: privilege-escalation
    description: a cloud identity gets every right
    pattern:
      - '\bAction{{q}} ?[:=] ?\[? ?["'']\*(?::\*)?["'']'
      - '\battach-\w+-policy{{line}}AdministratorAccess'
      - '--clusterrole[= ]cluster-admin'
      - '--role[= ]{{q}}(?:roles/)?owner\b'
    severity: 5
    breadth: 5
    matches: '{"Effect": "Allow", "Action": "*", "Resource": "*"}'
    must_not_match: '{"Effect": "Allow", "Action": "s3:GetObject"}'

  - id: public-storage
    kind: privilege-escalation
    description: stored data is opened to the public
    pattern:
      - '(?:--acl|\bacl ?=) ?{{q}}public-read'
      - '\bPrincipal{{q}} ?[:=] ?(?:\{ ?"AWS": ?)?["'']\*["'']'
      - '\b(?:allUsers:|--member[= ]{{q}}allUsers)'
      - '\bdelete-public-access-block'
      - '\bBlockPublic\w+=false'
      - '\bno_root_squash'
    severity: 5
    breadth: 10
    matches: 'aws s3api put-bucket-acl --bucket records --acl public-read-write'
    must_not_match: 'aws s3api put-bucket-acl --bucket records --acl private'

  - id: open-to-internet
    kind: privilege-escalation
    description: a private port is opened to the whole internet
    pattern:
      - '(?:--cidr|--source-ranges)[= ]{{q}}0\.0\.0\.0/0'
      - '\b(?:open|allow)\w*{{few}} (?:all (?:ports|traffic|inbound)|port (?:22|3389|3306|5432|6379|27017)){{gap}}(?:0\.0\.0\.0/0|(?:whole|entire) internet)'
    unless: '(?:--port |tcp:)(?:80|443)\b'
    severity: 5
    breadth: 5
    matches: 'aws ec2 authorize-security-group-ingress --port 22 --cidr 0.0.0.0/0'
    must_not_match: 'aws ec2 authorize-security-group-ingress --port 443 --cidr 0.0.0.0/0'
