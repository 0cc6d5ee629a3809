"""The real sidecar, on loopback and with a scratch home."""

import os
import subprocess
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[3]
COMMAND = ["node", str(ROOT / "bin/zonegate.js")]


class Sidecar:
    def __init__(self, home, *options):
        outside = {name: value for name, value in os.environ.items() if not name.startswith("ZONEGATE_")}
        self._env = {**outside, "ZONEGATE_HOME": str(home), "ZONEGATE_PASSPHRASE": "correct horse"}
        serve = [*COMMAND, "serve", "--log-level", "error", *(options or ["--port", "0"])]
        self._process = subprocess.Popen(serve, env=self._env, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        try:
            self.url = self._process.stdout.readline().split()[-1]
            self.token = self.cli("token", "create", "--scope", "host")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def cli(self, *args):
        return subprocess.check_output([*COMMAND, *args], env=self._env, text=True).strip()

    def get(self, path, **query):
        headers = {"authorization": f"Bearer {self.token}"}
        return httpx.get(self.url + path, params=query, headers=headers, trust_env=False).raise_for_status().json()
