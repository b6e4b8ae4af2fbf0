/** A failure in words for the owner: what happened, and what to do next. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {string} next
   * @param {{reason?: string, status?: number}} [cause] The status is HTTP's, when the verifier answered.
   */
  constructor(message, next, { reason = "", status = 0 } = {}) {
    super(message);
    this.next = next;
    this.reason = reason;
    this.status = status;
  }
}

/** @param {unknown} error */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  return new Failure(`This page met a fault: ${error}`, "Reload it and try again.");
}

/**
 * The verifier words its messages for terminals too, so they may lack a capital or a full stop.
 * @param {string | undefined} text
 */
export function sentence(text) {
  if (!text) return "";
  const capitalised = /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.!?]$/.test(text) ? capitalised : `${capitalised}.`;
}
