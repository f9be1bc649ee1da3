"""`--ray`: the target runs on the nodes of a Ray cluster, and all the rest on this machine."""
