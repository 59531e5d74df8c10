from apps.tasks.folders import obtain
from tests.support import folders


def test_a_folder_is_stored_with_its_ports_rubric_and_files(db, tmp_path):
    folder = obtain(folders.make_general_task(tmp_path, "image"))
    assert folder.ports == {"ledger": 39101}
    assert [item.id for item in folder.rubric.items] == [item["id"] for item in folders.ITEMS]
    assert folder.files("workspace/") == folders.WORKSPACE
