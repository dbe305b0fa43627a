// Keeps a served review on the latest run.

const POLL_MILLISECONDS = 1000;

/** Under this key, `memory` outlasts the reload that a new run takes. */
const MEMORY_KEY = "rendercheck";

/**
 * @param {Review} review
 * @returns {HTMLElement} It says when the page is out of date, or has just been replaced.
 */
function followRuns(review) {
  const remembered = sessionStorage.getItem(MEMORY_KEY);
  sessionStorage.removeItem(MEMORY_KEY);
  Object.assign(memory, JSON.parse(remembered ?? "{}"));

  const usualWords = remembered ? "This is a new run: look again before you accept." : "";
  const banner = make("b", { id: "banner", role: "status" }, usualWords);

  /** @returns {Promise<void>} */
  async function poll() {
    /** @type {LatestRun | null} */
    const latest = await fetch("run")
      .then((reply) => reply.json())
      .catch(() => null);

    if (!latest) {
      banner.textContent = "The review server has stopped.";
    } else if (latest.hindrance) {
      banner.textContent = `This page is out of date: ${latest.hindrance}`;
    } else if (latest.run === review.run) {
      banner.textContent = usualWords;
    } else {
      sessionStorage.setItem(MEMORY_KEY, JSON.stringify(memory));
      location.reload();
      return;
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }

  setTimeout(poll, POLL_MILLISECONDS);
  return banner;
}
