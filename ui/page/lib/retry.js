import { asFailure } from "./failure.js";
import { pause } from "./shell.js";

const firstPauseMillis = 2000;
const longestPauseMillis = 60_000;

/** Without a verdict from the verifier, a call may or may not have taken effect. @param {unknown} error */
export function isUnanswered(error) {
  const { reason, status } = asFailure(error);
  return reason === "unreachable" || status === 429 || status >= 500;
}

/**
 * Repeats a call that gets no answer, ever more slowly, but at once when the network returns.
 * @template Answer
 * @param {(again: boolean) => Promise<Answer>} call
 * @param {AbortSignal} signal
 * @param {() => void} onSilence
 * @returns {Promise<Answer>}
 */
export async function untilAnswered(call, signal, onSilence) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(failures > 0);
    } catch (error) {
      if (signal.aborted || !isUnanswered(error)) throw error;
    }
    onSilence();
    await pause(Math.min(firstPauseMillis * 2 ** failures, longestPauseMillis), signal);
  }
}
