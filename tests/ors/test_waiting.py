import json

import pytest

from tests.ors import official
from tests.ors.site import CODE, Site
from tests.support import toys


@pytest.mark.full
def test_the_official_client_waits_for_a_place_for_more_than_three_tries(
    toy_image, helper_image, judge, tmp_path
):
    plan = ["MimoCode", CODE, [["bash", {"command": f"sleep 12; {toys.FIX}"}], ["submit", {}]]]
    site = Site(tmp_path, judge, helper_image, MIMO_MAX_API_SANDBOXES="1").serve()
    try:
        process = official.launch("play.py", json.dumps({1: plan, 2: plan}), url=site.url, token=site.token)
        played = json.loads(official.output_of(process).splitlines()[-1])
    finally:
        site.stop()
    assert [each["results"][-1]["reward"] for each in played.values()] == [1, 1]
    (_, ended), (began, _) = site.query("SELECT created_at, ended_at FROM episodes_episode ORDER BY 1")
    assert ended <= began
