"""Connects to a cluster, or starts one, and serves the Node process that started this."""

import logging
import os
import shutil
import sys
import tempfile
import traceback
from importlib import metadata
from io import FileIO
from pathlib import Path

from sunbear_ray import frames, local

SET_UP = (
    "Set one up with `micromamba create -y -p ./ray-env -c conda-forge python=3.12 "
    f"'ray-core={local.RELEASE}'`, and give its bin/python to connect as {{ python }}, "
    "or in SUNBEAR_PYTHON"
)


class Refusal(Exception):
    """Why there is no cluster, and what to do."""


def ray_version() -> str:
    try:
        return metadata.version("ray")
    except metadata.PackageNotFoundError:
        raise Refusal(f"{sys.executable} has no Ray. {SET_UP}") from None


def start(home: Path, cores: int) -> None:
    version = ray_version()
    if not version.startswith(f"{local.RELEASE}."):
        raise Refusal(
            f"a local cluster needs Ray {local.RELEASE}, the release that is known to contact "
            f"nothing outside, but {sys.executable} has {version}. {SET_UP}"
        )
    local.start(home, cores)


def join(address: str, token: str | None) -> None:
    os.environ.update(local.QUIET)
    if address.startswith(("127.", "localhost:")):
        os.environ.update(local.LOOPBACK)
    if token:
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=token)
    version = ray_version()
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise Refusal(
            f"could not join the Ray cluster at {address}. It must be running, with this machine "
            f"as one of its nodes, the same Python, Ray {version} and the same {{ token }}. "
            f"Ray said: {type(error).__name__}: {error}"
        ) from None


def main() -> None:
    # Ray prints on the standard output, and its processes would hold the pipes open.
    requests, replies = FileIO(os.dup(0), "r"), FileIO(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Only the first failure of a run is read.
    os.environ["RAY_IGNORE_UNHANDLED_ERRORS"] = "1"
    options, _ = frames.receive(requests)
    home = Path(tempfile.mkdtemp(prefix="sb-"))
    try:
        if sys.platform != "linux":
            raise Refusal(f"sunbear/ray needs Linux, and this is {sys.platform}")
        if "address" in options:
            join(options["address"], options.get("token"))
        else:
            start(home, options["cores"])
        from sunbear_ray.bridge import Bridge

        Bridge(requests, replies, options["command"]).serve()
    except Refusal as refusal:
        frames.send(replies, {"error": {"name": "SunbearError", "message": str(refusal)}})
    except (EOFError, BrokenPipeError):
        pass
    except Exception:
        traceback.print_exc()
    finally:
        if "ray" in sys.modules:
            local.stop_descendants()
        shutil.rmtree(home, ignore_errors=True)
        # Threads may still be waiting for tasks.
        os._exit(0)


main()
