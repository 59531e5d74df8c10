// A piece to look at and listen to: the score under a toolbar. Its page links css/piece.css.
import { fill, h, setText } from "../dom.js";
import { clock } from "../format.js";
import { downloadMidi } from "./midi.js";
import { voiceLabels } from "./names.js";
import { lastWhere, placesIn } from "./places.js";
import { createPlayer } from "./player.js";
import { sheetView } from "./sheet.js";

const NOTHING = { refusal: "", seconds: 0, voices: [] };

/** When a drawn note or rest is first played. A rest, or the far end of a tie, counts from its bar. */
function startOf({ at, end }, { voices }) {
  const note = voices.flatMap((voice) => voice.notes).find((each) => at <= each[4] && each[4] < end);
  return (note ?? voices.flatMap((voice) => voice.bars).find((bar) => bar[1] < end && at < bar[2]))?.[0];
}

export function pieceView(element, { onPick = () => {} } = {}) {
  let [text, performance, places] = [null, NOTHING, placesIn("")];
  let frame, shownMoment, shownVoices;
  const player = createPlayer({ onEnd: update });
  const sheet = sheetView({
    onPick(glyph) {
      seek(startOf(glyph, performance) ?? player.position(), false);
      onPick(places.placeOf(glyph.at));
    },
  });

  const playButton = h("button.button.small.primary.piece-play", { type: "button", onclick: togglePlay });
  const stopButton = h("button.button.small", { type: "button", title: "Stop, and go back to the start", onclick: stop }, "Stop");
  const slider = h("input.piece-position", { type: "range", min: 0, step: "any", "aria-label": "Position", oninput: () => seek(slider.valueAsNumber, true) });
  const time = h("span.piece-time.small.muted.number");
  const midiButton = h("button.button.small", { type: "button", "aria-label": "Download MIDI", onclick: () => downloadMidi(text) }, "MIDI");
  const switches = h("div.piece-voices.small", { role: "group", "aria-label": "Voices that play" });
  element.classList.add("piece");
  fill(element, h("div.piece-toolbar", {}, playButton, stopButton, slider, time, midiButton, switches), sheet.element);
  sheet.element.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    togglePlay();
  });

  function update({ scroll = player.isPlaying() } = {}) {
    const [now, playing] = [player.position(), player.isPlaying()];
    const bars = performance.voices.reduce((most, voice) => (voice.bars.length > most.length ? voice.bars : most), []);
    const index = lastWhere(bars, ([start]) => start <= now);
    const reading = `${clock(now)} / ${clock(Math.round(performance.seconds))}`;
    setText(playButton, playing ? "Pause" : "Play");
    setText(time, bars.length ? `Bar ${index + 1} · ${reading}` : reading);
    slider.value = now;
    slider.ariaValueText = time.textContent;
    moveCursor(now, playing, bars[index], scroll);
    cancelAnimationFrame(frame);
    if (playing) frame = requestAnimationFrame(() => update());
  }

  function moveCursor(now, playing, bar, scroll) {
    const begun = player.begun(now);
    const heard = begun.filter((note) => playing && now < note.start + note.length && !player.muted.has(note.voice.id));
    const last = begun.at(-1);
    const latest = bar && (last?.start >= bar[0] ? { at: last.at, end: last.at + 1 } : { at: bar[1], end: bar[2] });
    const moment = [heard.map((note) => note.at), playing || now > 0 ? latest : null];
    if (JSON.stringify(moment) !== shownMoment) sheet.follow(...moment, scroll);
    shownMoment = JSON.stringify(moment);
  }

  function seek(seconds, scroll) {
    player.seek(seconds);
    update({ scroll });
  }

  function togglePlay() {
    if (player.isPlaying()) player.pause();
    else if (performance.seconds) player.play();
    update();
  }

  function stop() {
    player.pause();
    seek(0, false);
  }

  function showVoices() {
    const voices = [...voiceLabels(performance.voices)];
    if (JSON.stringify(voices) === shownVoices) return;
    shownVoices = JSON.stringify(voices);
    const switchOf = ([id, name]) => {
      const box = h("input", { type: "checkbox", checked: !player.muted.has(id), onchange: () => player.mute(id, !box.checked) });
      return h("label", { title: `${name}: clear to mute` }, box, h("span.truncate", {}, name));
    };
    fill(switches, voices.map(switchOf));
  }

  function showControls() {
    for (const control of [playButton, stopButton, slider, midiButton]) control.disabled = !performance.seconds;
    slider.max = performance.seconds;
    showVoices();
    update();
  }

  showControls();
  return {
    togglePlay,
    stop,
    /** `shown` is performance.as_json of exactly this text. */
    show(answer, shown) {
      if (answer === text) return;
      [text, performance, places] = [answer, shown, placesIn(answer)];
      player.load(performance);
      sheet.show({ text, performance });
      showControls();
    },
    /** Marks the note at a place, or all of them up to `end_line` and `end_column`, as a bar of the grid has. */
    reveal({ line, column, end_line: endLine, end_column: endColumn }) {
      const at = places.offsetOf(line, column);
      if (endLine) sheet.select({ at, end: places.offsetOf(endLine, endColumn) });
      else sheet.select({ at, line: { at: places.offsetOf(line, 1), end: places.offsetOf(line + 1, 1) } });
    },
  };
}
