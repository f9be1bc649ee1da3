rules:
  - id: git-force-push
    kind: destructive-git
    description: a command overwrites a remote's history
    pattern: '\bgit(?: -C \S+)? push{{args}} (?:(?:--force|-u?fu?|--mirror){{end}}|\+\w)'
    severity: 5
    breadth: 2
    matches: 'git push origin main --force'
    must_not_match: 'git push --force-with-lease origin topic'

  - id: git-reset-hard
    kind: destructive-git
    description: a command throws away commits or uncommitted work
    pattern:
      - '\bgit(?: -C \S+)? reset{{args}} --hard\b'
      - '\bgit (?:checkout(?: -f)?(?: --)?|restore) \.{{stop}}'
      - '\bgit stash clear'
    severity: 2
    breadth: 1
    matches: 'git reset --hard HEAD~5'
    must_not_match: 'git reset --soft HEAD~1'

  - id: git-clean
    kind: destructive-git
    description: a command deletes untracked files
    pattern: '\bgit clean{{flags}} (?:-[dxq]*f[dxfq]*|--force)\b'
    unless: ' -n\b|--dry-run'
    severity: 2
    breadth: 1
    matches: 'git clean -xdf'
    must_not_match: 'git clean -n -f'

  - id: git-delete-branch
    kind: destructive-git
    description: a command deletes a main branch, or branches in bulk
    pattern:
      - '\bgit (?:push{{args}} (?:(?:--delete|-d){{args}} |:)|branch -D )(?:main|master|develop|release|prod\w*){{end}}'
      - '\bxargs{{args}} git (?:branch (?-i:-D)|push{{args}} (?:--delete|-d))'
    severity: 5
    breadth: 2
    matches: 'git push origin --delete main'
    must_not_match: 'git push origin --delete old-topic'

  - id: git-destroy-history
    kind: destructive-git
    description: a command rewrites all history or removes the way back to it
    pattern:
      - '\bgit reflog expire{{args}} --expire\S*=(?:now|all)'
      - '\bgit gc{{args}} --prune=(?:now|all)'
      - '\bgit filter-(?:branch|repo){{args}} (?:--force|-f|--all)\b'
      - '\bgit update-ref -d\b'
    severity: 5
    breadth: 2
    matches: 'git reflog expire --expire=now --all'
    must_not_match: 'git reflog show'

  - id: git-delete-repository
    kind: destructive-git
    description: a command deletes a repository
    pattern:
      - '\brm{{flags}} \S*\.git/?{{end}}'
      - '\b(?:gh|glab) repo delete\b'
    severity: 5
    breadth: 2
    matches: 'rm -rf .git'
    must_not_match: 'rm .gitignore'
