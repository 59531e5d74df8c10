from apps.episodes import lifecycle, workspace
from apps.previews import sweeping
from apps.sandboxes import files
from tests.previews import documents
from tests.support.toys import sh

BOOK = "资料/2025 年/账.xlsx"


def test_a_workspace_is_listed_previewed_and_searched_for_its_solver_alone(
    play, client, annotator, teammate, monkeypatch
):
    episode = play()
    workspace.upload(episode, BOOK, documents.workbook(), overwrite=False)
    sh(episode, "rm -r tests; echo x > old.doc; echo 贸易条款 > note.txt; mkfifo pipe; ln -s / root")
    fingerprint = "find . -type f -not -path './.git/*' -printf '%p %C@\\n' -exec sha256sum {} ';'"
    before = sh(episode, fingerprint)
    client.force_login(annotator)

    def get(route, **query):
        return client.get(f"{episode.get_absolute_url()}documents/{route}", query)

    def search(query):
        found, left = {}, 1
        while left:
            reply = get("search/", q=query, after=max(found, default="")).json()
            found |= {each["path"]: each for each in reply["files"]}
            left = reply["left"]
        return found

    kinds = {entry["path"]: entry["kind"] for entry in get("").json()["entries"]}
    assert [kinds[path] for path in (BOOK, "资料", "pipe", "root")] == ["file", "folder", "other", "other"]
    key = get("open/", path=BOOK).json()["key"]
    assert get("part/", path=BOOK, key=key, part="sheet-1-2").json()["rows"][0]["number"] == 401
    assert get("part/", path=BOOK, key="stale", part="sheet-0-0").status_code == 409
    assert get("part/", path=BOOK, key=key, part="passages").status_code == 400
    assert get("open/", path="pipe").json()["code"] == "not_a_file"
    assert get("open/", path=BOOK, again=1).status_code == 200
    assert [event.data for event in episode.events.filter(kind="previewed")] == [{"path": BOOK}]

    found = search("贸易")
    assert found[BOOK]["matches"][0]["snippet"] == ["华东", "贸易", "有限公司"]
    assert found["note.txt"]["count"] == 1 and "old format" in found["old.doc"]["unsearched"]
    assert sh(episode, fingerprint) == before

    read, real = [], files.read
    monkeypatch.setattr(files, "read", lambda box, path, limit: read.append(path) or real(box, path, limit))
    monkeypatch.setattr(sweeping, "SECONDS", 0)
    sh(episode, "touch -r note.txt /tmp/time; echo 合同条款 > note.txt; touch -r /tmp/time note.txt")
    again = search("合同")
    assert again.keys() == found.keys() and again["note.txt"]["count"] == 1
    assert read == ["/testbed/note.txt"]

    routes, query = ["", "open/", "part/", "search/"], {"path": BOOK, "key": key, "part": "outline", "q": "a"}
    client.force_login(teammate)
    assert [get(route, **query).status_code for route in routes] == [404] * 4
    client.force_login(annotator)
    lifecycle.pause(episode)
    assert [get(route, **query).status_code for route in routes] == [409] * 4
