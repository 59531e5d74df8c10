from apps.episodes import lifecycle
from apps.episodes.models import Purpose
from tests.support.toys import code_task


def test_a_pause_withholds_the_brief_the_files_and_the_recording(client, annotator):
    episode = lifecycle.start(code_task(), annotator, Purpose.PRACTICE)
    episode.state = "paused"
    episode.save()
    client.force_login(annotator)
    for page in (
        "brief/",
        "files/",
        "file/?path=a",
        "changes/",
        "download/?path=a",
        "terminals/1/recording.cast",
    ):
        assert client.get(episode.get_absolute_url() + page).json()["code"] == "not_active"
