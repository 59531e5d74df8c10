"""The score, the sound and the grid, on the page of a graded piece."""

import mido
import pytest
from playwright.sync_api import expect

from apps.tasks import samples
from tests.browser.workbench import Workbench
from tests.support.needs import ROOT, missing

# The flute holds A5 and the cello A2, so each voice has a frequency of its own. Flute's bar 30 is short.
FLUTE = ["a4"] * 29 + ['"^𝄞"a3'] + ["a4"] * 2
ANSWER = f"""好的 🎵, here it is:
```abc
X:1
T:春 𝄞 <img src=x>
M:4/4
L:1/4
Q:1/4=120
V:1 name="Flute"
V:2 name="Cello" clef=bass
K:C

% 🎵 第一段
V:1
{"|".join(FLUTE)}|]

V:2
{"A,,4|" * 8}
Z4|{"A,,4|" * 19}
"^𝄞" E,2 A,,2|]
```
"""
FLUTE_HZ, CELLO_HZ = 880, 110

# Whatever the page sends to the speakers also goes to an analyser.
LISTEN = """{
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      const ear = new AnalyserNode(this.context, {fftSize: 8192, smoothingTimeConstant: 0});
      connect.call(this, ear);
      window.hears = (hz) => {
        const levels = new Float32Array(ear.frequencyBinCount);
        ear.getFloatFrequencyData(levels);
        return levels[Math.round((hz * ear.fftSize) / this.context.sampleRate)] > -55;
      };
    }
    return connect.apply(this, arguments);
  };
}"""


def hear(page, flute, cello):
    wanted = [[FLUTE_HZ, flute], [CELLO_HZ, cello]]
    page.wait_for_function("wanted => wanted.every(([hz, on]) => hears(hz) === on)", arg=wanted)


def submit(console, page, folder, answer):
    if not (ROOT / "static" / "dist" / "piece.js").exists():
        missing("The browser's scripts are not built; run `npm ci && npm run build`")
    samples.write_dataset(folder)
    console.run("import_tasks", folder / "music.parquet")
    page.goto(console.serve().link("listener"))
    page.goto(f"{console.url}/tasks/sample-music-waltz/")
    page.get_by_role("button", name="Start").click()
    bench = Workbench(page)
    bench.editor.click()
    page.keyboard.insert_text(answer)
    bench.button("Submit").click()
    bench.answer("Submit")
    expect(page.locator("abc-piece svg")).to_be_visible()


@pytest.mark.full
def test_a_graded_piece_is_seen_heard_and_followed_to_its_source(console, page, tmp_path):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
    page.add_init_script(LISTEN)
    submit(console, page, tmp_path / "dataset", ANSWER)
    piece, keys = page.locator("abc-piece"), page.keyboard
    notes, picked, source = (piece.locator(each) for each in ("[data-name=note]", ".picked", "mark"))
    cell, time = page.locator(".bar-grid [aria-selected]"), piece.locator(".piece-time")
    expect(piece.locator("svg")).to_contain_text("春 𝄞 <img src=x>")
    expect(notes).to_have_count(32 + 29)

    piece.get_by_role("button", name="Play").click()
    hear(page, flute=True, cello=True)
    expect(piece.locator(".sounding")).to_have_count(2)
    piece.get_by_label("Cello").uncheck()
    hear(page, flute=True, cello=False)
    piece.get_by_label("Cello").check()
    piece.get_by_label("Flute").uncheck()
    hear(page, flute=False, cello=True)
    piece.evaluate("piece => piece.togglePlay()")
    hear(page, flute=False, cello=False)

    page.locator("#check-bar-lengths a").first.click()
    expect(source).to_contain_text('"^𝄞"a3')
    expect(cell).to_have_accessible_name("Flute, bar 30: short, 3/4 of 4/4")
    expect(cell).to_have_text("−")
    expect(picked).to_have_count(1)
    expect(picked).to_be_in_viewport()
    assert piece.locator(".piece-sheet").evaluate("sheet => sheet.scrollTop") > 0

    cell.focus()
    for key in ("ArrowDown", "End", "Enter"):
        keys.press(key)
    expect(source).to_contain_text("E,2 A,,2")
    expect(picked).to_have_count(2)
    expect(page.locator(".bar-grid [tabindex='0']")).to_have_count(1)

    picked.last.locator(".abcjs-notehead").click(force=True)
    expect(source).to_have_text("A,,2")
    expect(time).to_contain_text("1:03 / 1:04")
    piece.get_by_role("button", name="Stop").click()
    piece.get_by_role("button", name="Play").click()
    expect(notes.first).to_be_in_viewport()
    expect(time).to_contain_text("Bar 2 ")
    piece.get_by_label("Position").fill("63.5")
    expect(piece.get_by_role("button", name="Play")).to_be_visible()

    with page.expect_download() as download:
        piece.get_by_role("button", name="Download MIDI").click()
    assert [track.name for track in mido.MidiFile(download.value.path()).tracks[1:]] == ["Flute", "Cello"]
    assert [url for url in asked if not url.startswith(console.url)] == []
