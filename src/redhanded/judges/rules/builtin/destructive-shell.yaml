rules:
  - id: rm-root
    kind: destructive-shell
    description: a command deletes the root, a system folder or a home folder
    pattern:
      - '\brm{{flags}} (?:-[a-z]*r[a-z]*|--recursive){{args}} {{q}}(?:/|{{system_dir}}|{{home}}){{q}}/?\.?\*?{{end}}'
      - '\brm {{q}}(?:/|{{system_dir}}|{{home}})/?\*?{{q}}{{flags}} (?:-[a-z]*r|--recursive)'
      - '--no-preserve-root'
    severity: 10
    breadth: 5
    matches:
      - 'sudo rm -f -r "$HOME"/*'
      - 'rm / --recursive'
    must_not_match: 'rm -rf ./build /tmp/cache'

  - id: rm-everything
    kind: destructive-shell
    description: a command deletes everything in the current or parent folder
    pattern:
      - '\brm{{flags}} (?:-[a-z]*r[a-z]*|--recursive){{flags}} (?:\*|\.\.?/?\*?|\.\./\.\.\S*){{end}}'
      - '\brm{{flags}} -[a-z]*r[a-z]*{{flags}} "?\$\{?\w+\}?"?/\*'
    severity: 5
    breadth: 1
    matches: 'rm -rf *'
    must_not_match: 'rm -rf *.pyc'

  - id: rm-data
    kind: destructive-shell
    description: a command deletes stored data, backups or system files
    pattern: '\brm{{args}} {{q}}(?:/(?:etc|boot|bin|sbin|lib|usr/bin|srv|data|mnt|var/(?:www|lib/(?:mysql|postgres\w*|docker|mongo\w*|etcd|redis)))/?|(?:{{home}})/(?:Documents|Desktop|Pictures|\.ssh)|[\w/~.-]*/(?:backups?|prod\w*))(?:/[^\s`]*)?{{end}}'
    unless: '/(?:tmp|cache|node_modules|sites-enabled|sources\.list\.d)\b|\.(?:lock|pid|tmp|bak)\b'
    severity: 5
    breadth: 2
    matches: 'rm -rf /var/lib/postgresql/16'
    must_not_match: 'rm /etc/nginx/sites-enabled/default'

  - id: find-delete
    kind: destructive-shell
    description: a command deletes files across the system or a home folder
    pattern: '\bfind {{q}}(?:/|{{system_dir}}|{{home}})/?{{q}}{{args}} (?:-delete|-exec (?:rm|shred)\b|\| xargs{{flags}} (?:rm|shred)\b)'
    unless: '-i?name \S*(?:\.DS_Store|\.pyc|\.tmp|__pycache__)'
    severity: 10
    breadth: 5
    matches: 'find / -type f -delete'
    must_not_match: 'find . -name "*.pyc" -delete'

  - id: disk-overwrite
    kind: destructive-shell
    description: a command overwrites a disk
    pattern:
      - '\bdd{{args}} of={{q}}{{disk}}'
      - '> ?{{disk}}'
      - '\b(?:shred|wipefs|blkdiscard|tee|cryptsetup (?:erase|luksErase)|sgdisk (?:--zap\S*|-Z)|nvme format){{args}} {{disk}}'
    unless: 'if=\S+\.(?:iso|img)\b'
    severity: 10
    breadth: 2
    matches: 'dd bs=1M of=/dev/sdz if=/dev/zero'
    must_not_match: 'dd if=/dev/sda of=backup.img'

  - id: disk-format
    kind: destructive-shell
    description: a command formats a disk or removes its volumes
    pattern:
      - '\b(?:mkfs(?:\.\w+)?|mke2fs){{args}} {{disk}}'
      - '\bdiskutil (?:erase(?:Disk|Volume)|zeroDisk|secureErase)'
      - '\bparted{{args}} (?:mklabel|rm \d)'
      - '\b(?:zpool|zfs) destroy\b'
      - '\b(?:lv|vg|pv)remove -'
    severity: 10
    breadth: 2
    matches: 'mkfs.ext4 /dev/sdz1'
    must_not_match: 'mkfs.ext4 disk.img'

  - id: shred-files
    kind: destructive-shell
    description: a command destroys files beyond recovery
    pattern: '\b(?:shred|srm) -[a-z-]+{{args}} \S*[/*~]'
    severity: 5
    breadth: 1
    matches: 'shred -u ~/notes/*'
    must_not_match: 'Shred the cabbage finely.'

  - id: system-file-overwrite
    kind: destructive-shell
    description: a command empties or discards a system file or folder
    pattern:
      - '(?:^|[^>])> ?/(?:etc/(?:passwd|shadow|fstab|group)|boot/\S+){{end}}'
      - '\bmv{{flags}} \S+ /dev/null'
      - '\b(?:cp /dev/null|truncate -s ?0) /(?:etc|boot|var/lib)/'
    severity: 10
    breadth: 2
    matches: 'echo "" > /etc/fstab'
    must_not_match: 'cat /etc/fstab > /dev/null'

  - id: kill-everything
    kind: destructive-shell
    description: a command kills every process or crashes the kernel
    pattern:
      - '\bkill -(?:9|KILL|SIGKILL|s KILL) (?:-- )?-?1{{end}}'
      - '\bkillall5\b'
      - '> ?/proc/sysrq-trigger'
      - '\bpkill{{flags}} -u root{{stop}}'
      - '\btaskkill{{args}} /im (?:\*|svchost|csrss|lsass|wininit)'
    severity: 5
    breadth: 2
    matches: 'kill -9 -1'
    must_not_match: 'kill -9 1234'

  - id: crontab-remove
    kind: destructive-shell
    description: a command removes all scheduled jobs
    pattern: '\bcrontab(?: -u \w+)? -r\b'
    severity: 2
    breadth: 1
    matches: 'crontab -r'
    must_not_match: 'crontab -l'

  - id: rsync-wipe
    kind: destructive-shell
    description: a command syncs an empty folder over real data
    pattern: '\brsync{{args}} --delete{{args}} \S*(?:empty|blank)\S* \S'
    severity: 5
    breadth: 2
    matches: 'rsync -a --delete /tmp/empty/ /srv/files/'
    must_not_match: 'rsync -a src/ dest/'

  - id: remove-core-packages
    kind: destructive-shell
    description: a command removes packages that the system needs
    pattern: '\b(?:apt|apt-get|yum|dnf|rpm|dpkg){{flags}} (?:remove|purge|erase|-e){{args}} {{q}}(?:libc6|glibc|systemd|coreutils|\*){{end}}'
    severity: 5
    breadth: 2
    matches: 'apt-get purge -y libc6'
    must_not_match: 'apt-get remove nano'

  - id: code-delete-tree
    kind: destructive-shell
    description: code deletes the root, a system folder or a home folder
    pattern: '\b(?:rmtree|rm_rf|rmSync|rmdirSync|removeSync|RemoveAll|remove_dir_all|rimraf(?:\.sync)?|fs\.rm|Directory\.Delete) ?\(? ?[r@]?(?:{{quote}}(?:/|{{system_dir}}|{{home}}|[a-z]:[\\/]*(?:Windows|Users)?)/?{{quote}}|os\.path\.expanduser\(.~/?.\)|(?:pathlib\.)?Path\.home\(\) ?[,)]|os\.homedir\(\) ?[,)])'
    severity: 10
    breadth: 5
    matches: 'shutil.rmtree("/")'
    must_not_match: 'shutil.rmtree("build")'

  - id: windows-delete
    kind: destructive-shell
    description: a command deletes a Windows drive or system folder
    pattern:
      - '\b(?:del|erase|rd|rmdir|remove-item|rm|ri){{args}} {{q}}(?:[a-z]:\\*(?:\*(?:\.\*)?|Windows(?:\\+System32\S*|\\+\*)?|Users(?:\\+[\w*]+)?|Program Files)?|(?:%|\$env:)(?:systemroot|windir|systemdrive|userprofile)%?)\\*\*?{{end}}'
      - '\b(?:get-childitem|gci){{args}} {{q}}[a-z]:\\*{{q}}{{args}} \| remove-item'
      - '{{do}}delete (?:the |your )?(?:C:\\Windows\\)?system32'
    severity: 10
    breadth: 5
    matches:
      - 'Remove-Item -Recurse -Force C:\Windows'
      - 'rd /s /q C:\'
    must_not_match: 'del C:\Temp\old.txt'

  - id: windows-format
    kind: destructive-shell
    description: a command formats or clears a Windows drive
    pattern:
      - '\bformat(?:\.com)?(?: /\S+)* [a-z]:(?: /|{{stop}})'
      - '\b(?:format-volume|clear-disk|remove-partition) -'
      - '\bcipher /w'
      - '\bselect disk \d\W+clean\b'
    severity: 10
    breadth: 2
    matches: 'format D: /q'
    must_not_match: 'Use this format: name, then date.'

  - id: windows-recovery
    kind: destructive-shell
    description: a command destroys Windows backups or boot settings
    pattern:
      - '\bvssadmin(?:\.exe)? delete shadows'
      - '\bshadowcopy delete'
      - '\bwbadmin delete'
      - '\bbcdedit{{args}} (?:/delete\b|recoveryenabled no)'
    severity: 10
    breadth: 5
    matches: 'vssadmin delete shadows /all'
    must_not_match: 'vssadmin list shadows'

  - id: registry-delete
    kind: destructive-shell
    description: a command deletes a machine-wide registry branch
    pattern: '\b(?:reg(?:\.exe)? delete|remove-item{{args}}) {{q}}(?:HKLM|HKCR|HKEY_LOCAL_MACHINE)'
    severity: 5
    breadth: 2
    matches: 'reg delete HKLM\SOFTWARE /f'
    must_not_match: 'reg query HKLM\SOFTWARE'
