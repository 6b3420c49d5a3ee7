"""Running shards on threads or a cluster, and recording them. Knows no kernel."""
