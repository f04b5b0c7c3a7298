"""Runs a Ray cluster of two nodes on loopback, until its standard input ends.

It prints how to join it. On each line of input it kills the second node, and starts another.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from sunbear_ray import local

STORE_BYTES = 80 * 2**20

# A dead node is noticed in seconds, and not in a quarter of a minute.
IMPATIENT = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 500,
    "health_check_timeout_ms": 3000,
    "health_check_failure_threshold": 4,
}


def main(home: Path) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    local.seclude(home)
    from ray.cluster_utils import Cluster

    node = {
        **local.OPTIONS,
        "num_cpus": 1,
        "object_store_memory": STORE_BYTES,
        "node_ip_address": "127.0.0.1",
        "no_monitor": True,
    }
    head = {**node, "_system_config": IMPATIENT}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    try:
        while True:
            second = cluster.add_node(**node, env_vars={"SECOND_NODE": "1"})
            joining = {"address": cluster.address, "token": os.environ["RAY_AUTH_TOKEN"]}
            print(json.dumps(joining), file=replies, flush=True)
            if not sys.stdin.readline():
                break
            cluster.remove_node(second, allow_graceful=False)
    finally:
        local.stop_descendants()


with tempfile.TemporaryDirectory(prefix="sb-", ignore_cleanup_errors=True) as folder:
    main(Path(folder))
os._exit(0)
