// Plays a performance. Notes are handed to the audio thread a little ahead, so a busy page does not stutter.
import { lastWhere } from "./places.js";
import { synthesizer } from "./timbres.js";

const AHEAD = 3; // seconds; longer than the engraving of a large piece, and than a hidden tab's timers
const LEAD_IN = 0.08;
const MOST_SOURCES = 1200; // scheduled at once; what is denser than that is noise, and is thinned

function openAudio() {
  const context = new AudioContext({ latencyHint: "playback" });
  const mix = new DynamicsCompressorNode(context, { threshold: -12, ratio: 8 });
  mix.connect(context.destination);
  return { context, mix, sound: synthesizer(context) };
}

let audio; // one for the page, opened by the first press of Play

export function createPlayer({ onEnd }) {
  const muted = new Set();
  let [voices, notes, seconds, paused] = [[], [], 0, 0];
  let run = null;

  const position = () => (run ? Math.min(seconds, Math.max(run.from, audio.context.currentTime - run.zero)) : paused);

  function sound({ voice, start, length, pitch, velocity }) {
    const late = Math.max(0, Math.max(run.from, audio.context.currentTime - run.zero) - start);
    if (late >= length || (late > 0.05 && voice.drums) || run.sources.size >= MOST_SOURCES) return;
    const note = { when: run.zero + start + late, length: length - late, pitch, velocity };
    const { sources } = run;
    for (const source of audio.sound(voice, note, run.faders.get(voice.id))) {
      sources.add(source);
      source.addEventListener("ended", () => sources.delete(source));
    }
  }

  function schedule() {
    const now = position();
    while (notes[run.next]?.start < now + AHEAD) sound(notes[run.next++]);
    if (now < seconds) return;
    clearInterval(run.timer);
    [run, paused] = [null, 0];
    onEnd();
  }

  function play() {
    audio ??= openAudio();
    const { context, mix } = audio;
    context.resume();
    const faders = new Map();
    voices.forEach(({ id }, index) => {
      const pan = voices.length > 1 ? (index / (voices.length - 1) - 0.5) * 0.6 : 0;
      faders.set(id, new GainNode(context, { gain: muted.has(id) ? 0 : 1 }));
      faders.get(id).connect(new StereoPannerNode(context, { pan })).connect(mix);
    });
    const from = paused < seconds ? paused : 0;
    const zero = context.currentTime + LEAD_IN - from;
    run = { from, zero, faders, next: 0, sources: new Set(), timer: setInterval(schedule, 100) };
    schedule();
  }

  const fade = (fader, gain) => fader?.gain.setTargetAtTime(gain, audio.context.currentTime, 0.012);

  function pause() {
    if (!run) return;
    paused = position();
    clearInterval(run.timer);
    for (const fader of run.faders.values()) fade(fader, 0);
    for (const source of run.sources) source.stop(audio.context.currentTime + 0.1);
    run = null;
  }

  /** Makes a change, and plays on if it was playing. */
  function around(change) {
    const playing = Boolean(run);
    pause();
    change();
    if (playing && paused < seconds) play();
  }

  return {
    play,
    pause,
    position,
    muted,
    isPlaying: () => Boolean(run),
    seek: (time) => around(() => (paused = time)),
    load: (performance) =>
      around(() => {
        ({ voices, seconds } = performance);
        notes = voices
          .flatMap((voice) => voice.notes.map(([start, length, pitch, velocity, at]) => ({ voice, start, length, pitch, velocity, at })))
          .sort((one, other) => one.start - other.start);
        if (paused >= seconds) paused = 0;
      }),
    mute(id, silent) {
      muted[silent ? "add" : "delete"](id);
      fade(run?.faders.get(id), silent ? 0 : 1);
    },
    /** The notes that have begun by then, of which the last began latest. Only the recent ones. */
    begun(time) {
      const last = lastWhere(notes, (note) => note.start <= time);
      return notes.slice(Math.max(0, last - 255), last + 1);
    },
  };
}
