/**
 * A job that runs after a pause in the calls for it, never twice at once, and again if it was
 * called meanwhile.
 * @param {() => Promise<void>} job @param {number} pause in milliseconds
 */
export function oneAtATime(job, pause) {
  let [timer, isRunning, isWanted] = [0, false, false];
  const run = async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, pause);
  };
}
