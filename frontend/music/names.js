/** A label for each voice, by id. Two hands of one piano are told apart by their ids. */
export function voiceLabels(voices) {
  const isShared = (name) => voices.filter((voice) => voice.name === name).length > 1;
  return new Map(voices.map(({ id, name }) => [id, !name ? `Voice ${id}` : isShared(name) ? `${name} ${id}` : name]));
}
