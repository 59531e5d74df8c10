"""An engine that no other test uses, and that no console starts again by itself."""

import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from django.test import override_settings

from apps.sandboxes.engine import discovery, private
from tests.support.needs import eventually


def kill_engine():
    daemon = psutil.Process(private.process_id())
    family = [daemon, *daemon.children()]
    for process in family:
        process.send_signal(signal.SIGKILL)
    eventually(lambda: not private.process_id())


def remove_engine(folder):
    private.stop()
    # dockerd leaves the first mounted after a kill, and the second after a build with network.
    for mount in (folder / "data", discovery.private_run_folder() / "exec/netns/default"):
        subprocess.run(["umount", "--lazy", mount], capture_output=True)
    shutil.rmtree(discovery.private_run_folder(), ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


class OwnEngine:
    def __init__(self, folder):
        self.folder = folder
        with self._chosen():
            self.address = discovery.private_address()

    @contextmanager
    def _chosen(self):
        with override_settings(MIMO_ENGINE_DIR=str(self.folder)), pytest.MonkeyPatch.context() as patch:
            patch.delenv("DOCKER_HOST", raising=False)
            yield

    def client(self):
        return self.address.connect(timeout=600)

    def start(self):
        with self._chosen():
            private.ensure_running(create=True)

    def stop(self):
        with self._chosen():
            assert private.stop()

    def kill(self):
        with self._chosen():
            kill_engine()

    def remove(self):
        with self._chosen():
            remove_engine(self.folder)
