// Instruments made of oscillators and noise, so that playing needs no sound font.

// The strength of each harmonic, seconds to full loudness, seconds of fading (none if held), and cents of vibrato.
const PIANO = { harmonics: [1, 0.45, 0.24, 0.14, 0.08, 0.05, 0.025], attack: 0.004, fade: 0.9 };
const BELL = { harmonics: [1, 0, 0.08, 0.35, 0, 0, 0, 0, 0, 0.06], attack: 0.002, fade: 0.45 };
const ORGAN = { harmonics: [1, 0.6, 0.35, 0.3, 0, 0.12, 0, 0.1], attack: 0.02 };
const PLUCKED = { harmonics: [1, 0.65, 0.42, 0.2, 0.16, 0.1, 0.06, 0.04], attack: 0.003, fade: 0.5 };
const BASS = { harmonics: [1, 0.6, 0.25, 0.1, 0.04], attack: 0.008, fade: 0.8 };
const BOWED = { harmonics: [1, 0.55, 0.4, 0.28, 0.22, 0.14, 0.1, 0.06, 0.04, 0.02], attack: 0.07, vibrato: 9 };
const SUNG = { harmonics: [1, 0.4, 0.28, 0.07, 0.03], attack: 0.08, vibrato: 11 };
const BRASS = { harmonics: [1, 0.8, 0.6, 0.42, 0.26, 0.15, 0.08, 0.04], attack: 0.035 };
const REED = { harmonics: [1, 0.25, 0.55, 0.15, 0.28, 0.07, 0.1], attack: 0.03, vibrato: 4 };
const FLUTE = { harmonics: [1, 0.22, 0.08, 0.02], attack: 0.05, vibrato: 8 };
const TIMPANI = { harmonics: [1, 0.3, 0.1], attack: 0.004, fade: 0.35 };

// General MIDI has its programs in families of eight, with a few strangers among them.
const FAMILIES = [PIANO, BELL, ORGAN, PLUCKED, BASS, BOWED, BOWED, BRASS, REED, FLUTE, REED, SUNG, SUNG, PLUCKED, BELL, BELL];
const STRANGERS = { 6: PLUCKED, 15: PLUCKED, 45: PLUCKED, 46: PLUCKED, 47: TIMPANI, 52: SUNG, 53: SUNG, 54: SUNG, 109: REED, 110: BOWED, 111: REED };

const KICK = { tone: 130, fade: 0.09, gain: 1.6 };
const TOM = { tone: 210, fade: 0.11, gain: 1.1 };
const SNARE = { tone: 260, noise: 1400, fade: 0.05, gain: 0.6 };
const HAT = { noise: 7000, fade: 0.02, gain: 0.5 };
const CYMBAL = { noise: 5000, fade: 0.25, gain: 0.35 };
const KIT = [[KICK, 35, 36], [SNARE, 37, 38, 39, 40], [HAT, 42, 44, 54], [CYMBAL, 46, 49, 51, 52, 53, 55, 57, 59]];

/** General MIDI's kit below middle C, and from there up the places of drums on a staff. */
function drumOf(pitch) {
  if (pitch < 60) return KIT.find((row) => row.includes(pitch))?.[0] ?? TOM;
  return pitch <= 66 ? KICK : pitch <= 70 ? TOM : pitch <= 75 ? SNARE : pitch <= 80 ? HAT : CYMBAL;
}

const RELEASE = 0.035;

/** Gives `sound(voice, {when, length, pitch, velocity}, output)`, which returns the sources that it started. */
export function synthesizer(context) {
  const waves = new Map();
  const noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
  noise.copyToChannel(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1), 0);

  function waveOf(timbre) {
    if (!waves.has(timbre)) waves.set(timbre, new PeriodicWave(context, { imag: [0, ...timbre.harmonics] }));
    return waves.get(timbre);
  }

  function play(timbre, { when, length, pitch }, level, envelope) {
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    if (frequency > context.sampleRate / 2) return { sources: [] };
    const source = new OscillatorNode(context, { frequency, periodicWave: waveOf(timbre) });
    const peak = when + Math.min(timbre.attack, length / 2);
    envelope.gain.setValueAtTime(0, when).linearRampToValueAtTime(timbre.fade ? level : level * 0.65, peak);
    if (timbre.fade) envelope.gain.setTargetAtTime(0, peak, timbre.fade * (261 / frequency) ** 0.4);
    envelope.gain.setTargetAtTime(0, Math.max(peak, when + length - 0.02), RELEASE);
    source.connect(envelope);
    const sources = [source];
    if (timbre.vibrato && length > 0.3) {
      sources.push(new OscillatorNode(context, { frequency: 5 + Math.random() }));
      sources[1].connect(new GainNode(context, { gain: timbre.vibrato })).connect(source.detune);
    }
    return { sources, end: when + length + RELEASE * 7 };
  }

  function strike(drum, { when }, level, envelope) {
    const sources = [];
    envelope.gain.setValueAtTime(level * drum.gain, when).setTargetAtTime(0, when, drum.fade);
    if (drum.tone) {
      sources.push(new OscillatorNode(context));
      sources[0].frequency.setValueAtTime(drum.tone, when).exponentialRampToValueAtTime(drum.tone * 0.4, when + 0.12);
      sources[0].connect(envelope);
    }
    if (drum.noise) {
      sources.push(new AudioBufferSourceNode(context, { buffer: noise, loop: true }));
      sources.at(-1).connect(new BiquadFilterNode(context, { type: "highpass", frequency: drum.noise })).connect(envelope);
    }
    return { sources, end: when + drum.fade * 7 };
  }

  return function sound({ drums, program }, note, output) {
    const envelope = new GainNode(context, { gain: 0 });
    const level = 0.3 * (note.velocity / 127) ** 1.6;
    const { sources, end } = drums
      ? strike(drumOf(note.pitch), note, level, envelope)
      : play(STRANGERS[program] ?? FAMILIES[program >> 3], note, level, envelope);
    if (!sources.length) return sources;
    envelope.connect(output);
    sources[0].addEventListener("ended", () => envelope.disconnect());
    for (const source of sources) {
      source.start(note.when);
      source.stop(end);
    }
    return sources;
  };
}
