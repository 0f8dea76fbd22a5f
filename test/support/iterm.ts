// iTerm2 3.6 with its default settings, as its source reads: a filter on what reaches the emulator.

const OF_NOTE = /\x1b\]1337;File=([^:\x07]*):([^\x07]*)\x07|\x1b\[H\x1b\[J|\x1b\[[23]J|\x1b\[\?(?:1049|2031)[hl]/;
const UNFINISHED = /\x1b(?:\][^\x07\x1b]*|\[[\d?;]*)?$/;

export class Iterm {
  /** The answer to the image dialog that is remembered: `yes`, `no`, or none, so that each image stops the terminal. */
  remembered;
  dialogs = 0;
  refusedClears = 0;
  /** How often a whole window was moved into the history. */
  savedScreens = 0;
  reportsTheme = false;
  isAsking = false;
  #answer;
  #isAlternate = false;
  #waiting = '';

  constructor(remembered) {
    this.remembered = remembered;
  }

  answer(answer, { remember }) {
    this.#answer = answer;
    this.isAsking = false;
    if (remember) this.remembered = answer;
  }

  /** Gives what the emulator may have now. */
  filter(bytes) {
    let shown = '';
    this.#waiting += bytes;
    for (let found = OF_NOTE.exec(this.#waiting); found && !this.isAsking; found = OF_NOTE.exec(this.#waiting)) {
      const [sequence, options, payload] = found;
      const effect = options === undefined ? this.#control(sequence) : this.#image(options, payload);
      shown += this.#waiting.slice(0, found.index) + (effect ?? '');
      this.#waiting = this.#waiting.slice(found.index + (effect === undefined ? 0 : sequence.length));
    }
    const end = this.isAsking ? 0 : (UNFINISHED.exec(this.#waiting)?.index ?? this.#waiting.length);
    shown += this.#waiting.slice(0, end);
    this.#waiting = this.#waiting.slice(end);
    return shown;
  }

  #image(options, payload) {
    const answer = this.#answer ?? this.remembered;
    this.#answer = undefined;
    if (answer) return answer === 'no' ? payload : `\x1b[${/width=(\d+)/.exec(options)[1]}C`;
    this.dialogs++;
    this.isAsking = true;
    return undefined;
  }

  #control(sequence) {
    if (sequence.includes('2031')) this.reportsTheme = sequence.endsWith('h');
    else if (sequence.includes('1049')) this.#isAlternate = sequence.endsWith('h');
    else if (sequence.includes('3J')) this.refusedClears++;
    else if (sequence.includes('2J') || this.#isAlternate) this.savedScreens++;
    return sequence.includes('3J') ? '' : sequence;
  }
}
