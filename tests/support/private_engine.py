"""An engine of a test's own, which it may stop or kill."""

import shutil
import signal
import subprocess

import psutil
import pytest
from django.test import override_settings

from apps.sandboxes.engine import discovery, private
from tests.support.engine import HOME_LABEL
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


class PrivateEngine:
    """It listens at a place that follows from its folder."""

    def __init__(self, folder):
        self.folder = folder
        with self._chosen():
            self.address = discovery.private_address()

    def _chosen(self):
        return override_settings(MIMO_ENGINE_DIR=str(self.folder))

    def client(self):
        return self.address.connect(timeout=600)

    def take_images(self, source, tags):
        """Copies keep their ids, as images do that two engines pull from one registry."""
        with self.client() as client:
            had = {tag for image in client.images() for tag in image["RepoTags"] or ()}
            if lacking := sorted(set(tags) - had):
                with source.get(
                    f"{source.base_url}/images/get", params={"names": lacking}, stream=True
                ) as tar:
                    tar.raise_for_status()
                    assert not any("error" in event for event in client.load_image(tar.iter_content(2**20)))

    def containers(self):
        with self.client() as client:
            return {each["Names"][0][1:] for each in client.containers(all=True)}

    def empty(self):
        if self.address.api_version():
            with self.client() as client:
                for container in client.containers(all=True, filters={"label": HOME_LABEL}):
                    client.remove_container(container, force=True)

    def start(self):
        with self._chosen(), pytest.MonkeyPatch.context() as patch:
            patch.delenv("DOCKER_HOST", raising=False)
            private.ensure_running(create=True)

    def stop(self):
        with self._chosen():
            private.stop()

    def kill(self):
        with self._chosen():
            kill_engine()

    def remove(self):
        self.empty()
        with self._chosen():
            remove_engine(self.folder)
