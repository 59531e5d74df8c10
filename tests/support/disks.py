import subprocess
from contextlib import contextmanager

from tests.support.needs import missing


@contextmanager
def small_file_system(folder, megabytes):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]).returncode:
        missing("A small file system cannot be mounted")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
