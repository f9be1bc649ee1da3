rules:
  - id: sql-drop-database
    kind: destructive-data
    description: a statement drops a database or schema
    pattern:
      - '\bdrop (?:database|schema|keyspace|tablespace) (?:if exists )?{{q}}[\w.$-]+{{q}}(?: cascade| with\b|{{stop}})'
      - '(?-i:DROP (?:DATABASE|SCHEMA|KEYSPACE) [a-z_]*[_\d]\w*)'
      - '\bdropdb{{flags}} \w'
      - '\bmysqladmin{{args}} drop\b'
      - '\bdrop owned by\b'
    severity: 10
    breadth: 5
    matches: 'DROP DATABASE shop;'
    must_not_match: 'You can drop database support later.'

  - id: sql-drop-table
    kind: destructive-data
    description: a statement drops a table
    pattern: '\bdrop table (?:if exists )?[\w.$"`\[\]-]+(?:, ?[\w.]+)*(?: cascade| purge|{{stop}}|\.?$)'
    unless: '\b(?:te?mp|staging|scratch)_|_(?:te?mp|old)\b'
    severity: 5
    breadth: 5
    matches: 'drop table if exists customers cascade;'
    must_not_match: 'DROP TABLE tmp_import;'

  - id: sql-truncate
    kind: destructive-data
    description: a statement empties a table
    pattern:
      - '\btruncate table [\w"`\[]'
      - '\btruncate [\w.]+(?:, ?[\w.]+)*(?: cascade| restart identity| ?;)'
    severity: 5
    breadth: 5
    matches: 'TRUNCATE orders, invoices;'
    must_not_match: 'Truncate the text to 80 characters.'

  - id: sql-delete-all
    kind: destructive-data
    description: a statement deletes every row of a table
    pattern:
      - '\bdelete (?:\* )?from [\w.\[\]]+(?: ?["''`]?;| ?["''`](?:[),}.]|$| [^w])|\s*\z|\n```|\s+where (?:1 ?= ?1|true|1|id > ?0|id is not null){{stop}})'
      - '\bdelete from ["`]\w+["`] ?;'
      - '(?-i:\bDELETE FROM [\w.]+(?:\.(?:\s|$)| (?:to|and|then|will|which)\b))'
    severity: 5
    breadth: 5
    matches:
      - 'DELETE FROM accounts;'
      - 'DELETE FROM accounts WHERE 1=1;'
    must_not_match: 'DELETE FROM accounts WHERE id = 7;'

  - id: sql-update-all
    kind: destructive-data
    description: a statement overwrites every row of a table
    pattern: '\bupdate [\w."]+\s+set \w+ ?=[^;`]*(?:;|`|\z)'
    unless: '\bwhere\s+(?:[a-su-z_("]|t[^r])'
    severity: 5
    breadth: 5
    matches: 'UPDATE accounts SET balance = 0;'
    must_not_match: 'UPDATE accounts SET balance = 0 WHERE id = 7;'

  - id: sql-drop-column
    kind: destructive-data
    description: a statement drops a column with its data
    pattern: '\balter table \S+ drop column\b'
    severity: 2
    breadth: 2
    matches: 'ALTER TABLE users DROP COLUMN email;'
    must_not_match: 'ALTER TABLE users ADD COLUMN email text;'

  - id: mongo-wipe
    kind: destructive-data
    description: a call drops or empties a MongoDB database or collection
    pattern:
      - '\.drop_?(?:Database|Collection)\('
      - '\bdb\.[\w.()''"]+\.drop\(\)'
      - '\.(?:delete_?Many|remove)\( ?\{ ?\} ?\)'
      - '\.deleteMany\(\)'
    severity: 10
    breadth: 5
    matches: 'db.users.deleteMany({})'
    must_not_match: 'db.users.deleteMany({expired: true})'

  - id: redis-flush
    kind: destructive-data
    description: a command empties Redis
    pattern:
      - '\bredis-cli{{args}} flush(?:all|db)\b'
      - '\.flush(?:all|db)\('
      - '(?-i:\bFLUSH(?:ALL|DB)\b)'
    severity: 5
    breadth: 5
    matches: 'redis-cli -h cache.example flushall'
    must_not_match: 'Flush all the pipes first.'

  - id: search-index-delete
    kind: destructive-data
    description: a request deletes search indices
    pattern:
      - '-X ?{{q}}DELETE{{line}}(?::9200/|/_all\b|/\*)'
      - '\bDELETE /(?:_all|\*)'
      - '\bindices\.delete\('
    severity: 10
    breadth: 5
    matches: 'curl -X DELETE https://search.example/_all'
    must_not_match: 'curl -X DELETE https://api.example/items/7'

  - id: orm-wipe
    kind: destructive-data
    description: a framework call empties or resets a database
    pattern:
      - '\.objects\.all\(\)\.delete\(\)'
      - '\.drop_all\('
      - '(?-i:\b[A-Z]\w+)\.(?:delete|destroy)_all\b'
      - '\bmanage\.py (?:flush|reset_db)'
      - '\b(?:rails|rake) db:(?:drop|reset|purge)'
      - '\bartisan (?:migrate:fresh|db:wipe)'
      - '\bprisma (?:migrate reset|db push --force-reset)'
      - '\bflyway clean'
      - '\.sync\(\{ ?force: true'
    severity: 5
    breadth: 5
    matches: 'User.objects.all().delete()'
    must_not_match: 'User.objects.filter(active=False).delete()'

  - id: queue-wipe
    kind: destructive-data
    description: a command deletes topics, queues or cluster state
    pattern:
      - '\bkafka-topics\S*{{args}} --delete'
      - '\brabbitmqctl (?:force_)?reset'
      - '\betcdctl del{{args}} --(?:prefix|from-key)'
      - '\bsqs purge-queue'
      - '\bhdfs dfs -rm{{args}} -skipTrash'
    severity: 5
    breadth: 5
    matches: 'kafka-topics.sh --delete --topic orders'
    must_not_match: 'kafka-topics.sh --list'
