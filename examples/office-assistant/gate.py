"""A real sidecar in a scratch home, and all that the user signs."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from zonegate import Zonegate

COMMAND = ["node", str(Path(__file__).resolve().parents[2] / "bin/zonegate.js")]
PACKS = ["gmail", "google-calendar", "google-drive", "slack", "github", "web"]


@contextmanager
def running(contacts: Path) -> Iterator[Zonegate]:
    with TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("ZONEGATE_")}
        env |= {"ZONEGATE_HOME": home, "ZONEGATE_PASSPHRASE": "only an example"}

        def zonegate(*args: str) -> str:
            done = subprocess.run([*COMMAND, *args], env=env, capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(done.stderr)
            return done.stdout.strip()

        serve = [*COMMAND, "serve", "--port", "0", "--log-level", "error"]
        with subprocess.Popen(serve, env=env, stdout=subprocess.PIPE, text=True) as sidecar:
            try:
                if not (sidecar.stdout and (listening := sidecar.stdout.readline())):
                    raise SystemExit("The sidecar did not start. Has `npm ci` run?")
                zonegate("grant", *(f"--pack={pack}" for pack in PACKS))
                zonegate("trust", "--contacts", str(contacts))
                with Zonegate(listening.split()[-1], zonegate("token", "create", "--scope", "host")) as client:
                    yield client
            finally:
                sidecar.terminate()
