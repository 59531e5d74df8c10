import json

import pyarrow.parquet
import pytest

from apps.grading.graders.abc.analysis import analyse
from apps.grading.graders.abc.options import MusicOptions
from apps.tasks import samples
from apps.tasks.importing.rows import to_spec
from apps.tasks.music import checklist
from apps.tasks.music.reading import constraints_of, disagreements
from apps.tasks.sample_rows import music_row
from tests.samples.test_import import shape
from tests.support.needs import shared

ASKED = {
    "sample-music-cello": "Eb major|72 BPM|4/4|1|16 bars|p → mf → p",
    "sample-music-jig": "D major|108 BPM|6/8|3|about 28 bars|4 bars of accordion alone|mp → f → mp",
    "sample-music-samba": "D minor|96 BPM|2/4|4|24 bars|4 bars of guitar alone|mp → f → mp",
    "sample-music-waltz": "A minor|132 BPM|3/4|2|24 bars|4 bars of accompaniment before the melody|p → f → p",
}
MUSIC = [sample for sample in samples.all_samples() if sample.task["family"] == "music"]


@pytest.mark.parametrize("sample", MUSIC, ids=lambda sample: sample.id)
def test_a_brief_is_read_in_full_and_its_reference_piece_meets_it(sample):
    spec = to_spec(music_row(sample), {})
    constraints = constraints_of(spec)
    texts = {line.field: line.text for line in checklist.lines(constraints)}
    assert all(texts.pop(field) for field in ("instruments", "texture", "no_ornaments"))
    assert "|".join(texts.values()) == ASKED[sample.id]
    assert not disagreements(spec)
    analysis = analyse(samples.reference_answer(sample.id), constraints, MusicOptions())
    assert [
        (check.id, check.result.detail) for check in analysis.checks if check.result.score not in (1, None)
    ] == []
    assert analysis.gate and not analysis.score.problems


def test_the_rows_have_the_shape_of_a_real_one(tmp_path):
    real = json.loads(shared("dataset/samples/music/briefs.jsonl").read_bytes().splitlines()[0])
    samples.write_dataset(tmp_path)
    ours = pyarrow.parquet.read_table(tmp_path / "music.parquet").to_pylist()
    assert [shape(row) for row in ours] == [shape(real)] * 4
    assert sorted(row["extra_info"]["lang"] for row in ours) == ["en", "en", "zh", "zh"]


@pytest.mark.parametrize("task_id", ["gK-0001", "sample-code-slugify", "../samples/sample-music-jig"])
def test_only_a_music_sample_has_a_reference_piece(task_id):
    assert samples.reference_answer(task_id) is None
