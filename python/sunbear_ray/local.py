"""What keeps a cluster that we start to this machine. By default Ray contacts outside addresses."""

import logging
import os
import secrets
import site
from pathlib import Path
from typing import Any

# These switches were traced on this release alone.
RELEASE = "2.54"

OPTIONS: dict[str, Any] = {
    "include_dashboard": False,
    # Otherwise Ray may ask a cloud's metadata service about them.
    "resources": {"TPU": 0},
}

# The report of a cluster's use is sent even when it is turned off, unless it has no address.
QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": ""}

# Binds to loopback, and does not look for this machine's address by way of a public one.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def seclude(home: Path) -> None:
    """Call it before Ray is imported. `home` is an empty folder that only this user can read."""
    # With this file, the head does not ask which cloud it is in.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        QUIET | LOOPBACK,
        PYTHONUSERBASE=site.getuserbase(),
        HOME=str(home),
        RAY_TMPDIR=str(home),
        # Ray would run tasks at a low priority, which starves them on a busy machine.
        RAY_worker_niceness="0",
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=secrets.token_hex(32),
    )


def start(home: Path, cores: int) -> None:
    """Starts a cluster of one node, whose files are all in `home`, and joins it."""
    seclude(home)
    import ray

    ray.init(
        "local",
        num_cpus=cores,
        logging_level=logging.ERROR,
        log_to_driver=False,
        _node_ip_address="127.0.0.1",
        **OPTIONS,
    )


def stop_descendants() -> None:
    """Shuts Ray down, and returns only once every process that this one led to is gone."""
    import ray

    # Ray brings its own copy.
    import psutil  # isort: skip

    descendants = psutil.Process().children(recursive=True)
    ray.shutdown()
    for process in descendants:
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue
    psutil.wait_procs(descendants, timeout=1)
