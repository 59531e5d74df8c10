import gzip
import hashlib
import io
import math
import secrets
import tarfile

import pytest
from django.core.files.storage import default_storage

from apps.sandboxes import layer_store
from apps.sandboxes.engine import images
from apps.sandboxes.models import Layer


@pytest.fixture
def image(engine):
    """One layer, which holds one empty file."""
    name, layer = f"mimo-console/test-{secrets.token_hex(4)}", io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w") as tar:
        tar.addfile(tarfile.TarInfo(name))
    engine.import_image_from_data(layer.getvalue(), repository=name)
    yield images.find(name)
    engine.remove_image(name)


@pytest.mark.parametrize("rival_is_first", [True, False], ids=["before its file", "before its row"])
def test_two_archives_that_store_one_layer_at_once_leave_one_whole_file(
    db, image, monkeypatch, rival_is_first
):
    (digest,), save = image.layers, layer_store.save_packed

    def overtaken(name, content):
        monkeypatch.setattr(layer_store, "save_packed", save)
        saved = None if rival_is_first else save(name, content)
        assert layer_store.take(image.id, {digest}, math.inf)
        return saved or save(name, content)

    monkeypatch.setattr(layer_store, "save_packed", overtaken)
    assert layer_store.take(image.id, {digest}, math.inf)

    wanted = digest.removeprefix("sha256:")
    copies = [f"layers/{name}" for name in default_storage.listdir("layers")[1] if name.startswith(wanted)]
    assert copies == [Layer.objects.get().file.name]
    with layer_store.opened(digest) as packed:
        assert hashlib.sha256(gzip.decompress(packed.read())).hexdigest() == wanted
