"""Looking into archives, and altering them."""

import hashlib
import json
import zipfile


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(path, label):
    with zipfile.ZipFile(path) as archive:
        fields = json.loads(archive.read("manifest.json"))["tables"][label]["fields"]
        return [
            dict(zip(fields, json.loads(line), strict=True)) for line in archive.open(f"rows/{label}.jsonl")
        ]


def pack(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def saying(members, /, **changes):
    return members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | changes).encode()}


def holding(members, name, content):
    """With a checksum that fits."""
    entry = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    listed = json.loads(members["manifest.json"])["members"]
    return saying(members | {name: content}, members=listed | {name: entry})
