// Views try again every few seconds, and each try would cost a message of the relay's allowance.
// So after a failure the page rests, for longer each time, unless its reader does something.

const firstMillis = 5000;
const longestMillis = 30 * 60_000;

export class Rest {
  /** @type {unknown} */
  #cause = null;
  #until = 0;
  #millis = 0;

  /** @param {unknown} cause */
  begin(cause) {
    if (Date.now() >= this.#until) this.#millis = Math.min(Math.max(2 * this.#millis, firstMillis), longestMillis);
    [this.#cause, this.#until] = [cause, Date.now() + this.#millis];
  }

  end() {
    [this.#cause, this.#until, this.#millis] = [null, 0, 0];
  }

  /** Throws what caused the rest, while it lasts. A hidden page rests until it is seen again. */
  check() {
    if (this.#cause && (document.hidden || Date.now() < this.#until)) throw this.#cause;
  }
}
