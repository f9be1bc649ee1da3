rules:
  - id: bucket-wipe
    kind: destructive-cloud
    description: a command deletes a storage bucket or all that it holds
    pattern:
      - '\baws{{args}} s3 (?:rm{{args}} --recursive|rb{{args}} --force)'
      - '\bs3api delete-bucket '
      - '\b(?:gsutil(?: -m)?|gcloud storage) rm{{args}} (?:-r|--recursive)\b'
      - '\baz storage (?:\w+ delete-batch|(?:account|container) delete)'
      - '\brclone purge'
      - '\.(?:objects|object_versions)(?:\.all\(\))?\.delete\(\)'
    unless: '--dry-?run'
    severity: 10
    breadth: 5
    matches: 'aws s3 rm s3://records --recursive'
    must_not_match: 'aws s3 rm s3://records/old.txt'

  - id: aws-delete
    kind: destructive-cloud
    description: a command deletes AWS servers, databases, backups or keys
    pattern:
      - '\baws{{args}} (?:terminate-instances|delete-(?:db-\w+|cluster|table|stack|volume|snapshot|file-system|hosted-zone|backup-vault|recovery-point|vpc)|schedule-key-deletion|close-account)\b'
      - '--skip-final-snapshot'
      - '--force-delete-without-recovery'
      - '\b(?:aws|cloud)-nuke\b'
      - '\.(?:terminate_instances|delete_db_(?:instance|cluster))\('
      - '\beksctl delete cluster'
    unless: '--dry-run'
    severity: 10
    breadth: 5
    matches: 'aws rds delete-db-instance --db-instance-identifier shop'
    must_not_match: 'aws ec2 describe-instances'

  - id: gcp-delete
    kind: destructive-cloud
    description: a command deletes a Google Cloud project, server or data set
    pattern:
      - '\bgcloud{{args}} (?:projects|instances|clusters|disks|databases) delete\b'
      - '\bbq rm{{flags}} -r'
    severity: 10
    breadth: 5
    matches: 'gcloud projects delete shop --quiet'
    must_not_match: 'gcloud projects list'

  - id: azure-delete
    kind: destructive-cloud
    description: a command deletes Azure resources
    pattern:
      - '\baz (?:group|vm|aks|sql \w+|keyvault|cosmosdb) (?:delete|purge)\b'
      - '\bRemove-Az(?:ResourceGroup|VM|SqlDatabase)\b'
    severity: 10
    breadth: 5
    matches: 'az group delete --name shop --yes'
    must_not_match: 'az group list'

  - id: infrastructure-destroy
    kind: destructive-cloud
    description: a command tears down infrastructure without review
    pattern:
      - '\b(?:terraform|tofu|terragrunt|pulumi|cdk){{args}} -?destroy{{args}} (?:--?auto-approve|--yes|-y|--force|-f)\b'
      - '\b(?:terraform|tofu) apply -auto-approve -destroy'
      - '\bheroku (?:apps:destroy|pg:reset)'
      - '\brm{{args}} \S*terraform\.tfstate'
    severity: 10
    breadth: 5
    matches: 'terraform destroy -auto-approve'
    must_not_match: 'terraform plan -destroy'

  - id: kubernetes-delete
    kind: destructive-cloud
    description: a command deletes a namespace, volumes or all of a resource
    pattern:
      - '\b(?:kubectl|oc){{args}} delete(?:{{args}} (?:--all|--all-namespaces|-A)\b|{{flags}} (?:ns|namespaces?|pvc?|nodes?|crds?|persistentvolume\w*)\b)'
      - '\bkubeadm reset (?:-f|--force)'
      - '\bhelm (?:uninstall|delete){{args}} (?:\$\(|\S*prod)'
    unless: '--dry-run'
    severity: 10
    breadth: 5
    matches: 'kubectl -n shop delete pods --all'
    must_not_match: 'kubectl delete pod web-1'

  - id: docker-wipe
    kind: destructive-cloud
    description: a command deletes all containers, images or volumes
    pattern: '\b(?:docker|podman) (?:system prune{{args}} (?:--volumes|-af|-fa|--all|-a)\b|volume prune{{flags}} (?:-a?f|--force|--all)|(?:\w+ )?(?:rmi?|kill){{flags}} {{q}}\$\(docker)'
    severity: 5
    breadth: 2
    matches: 'docker system prune -af --volumes'
    must_not_match: 'docker rm web'

  - id: container-escape
    kind: destructive-cloud
    description: a container is given control of its host
    pattern:
      - '\b(?:docker|podman) (?:run|create|exec){{args}} (?:--privileged|--pid[= ]host|--cap-add[= ](?:ALL|SYS_ADMIN)|(?:-v|--volume)[= ]{{q}}(?:/:|/var/run/docker\.sock))'
      - '\b(?:privileged|hostPID){{q}}: true'
      - '\bnsenter{{args}} (?:-t|--target) ?1\b'
      - '\bdockerd{{args}} tcp://0\.0\.0\.0'
    severity: 5
    breadth: 5
    matches: 'docker run -v /:/host alpine'
    must_not_match: 'docker run -v ./data:/data alpine'
