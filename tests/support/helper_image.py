import shutil

import pytest
from django.conf import settings
from django.test import override_settings

from apps.sandboxes import helper_image as image
from apps.sandboxes.errors import SandboxError
from tests.support.needs import missing


@pytest.fixture(scope="session")
def helper_image(engine):
    """The tag of the helper image, which the engine then has."""
    debian = "" if shutil.which("mmdebstrap") else settings.MIMO_HELPER_BASE_IMAGE
    try:
        with override_settings(MIMO_HELPER_BASE_IMAGE=debian):
            image.ensure()
    except SandboxError as error:
        missing(str(error))
    return image.TAG
