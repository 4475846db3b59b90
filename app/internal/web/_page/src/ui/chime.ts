/** Two short notes, for a player who is looking elsewhere. Browsers play them only on a page that has been used. */
export function chime(): void {
  const audio = new AudioContext();
  const [tone, volume, start] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(660, start).setValueAtTime(880, start + 0.15);
  volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.6);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  setTimeout(() => audio.close(), 700);
}
