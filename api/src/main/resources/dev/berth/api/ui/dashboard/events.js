// EventSource cannot send a token, so the stream is read with fetch. Views list again whatever they
// show, so it matters only that something happened, and not what.
import { call } from './api.js';

const LONGEST_PAUSE = 2000;
/** The server sends a heartbeat every 15 s. */
const LONGEST_SILENCE = 40000;

/** Follows the stream while the page is visible: a browser has few connections for all its tabs. */
export function follow({ changed, connected }) {
  let connection;
  let retry;
  async function connect(pause = 500) {
    clearTimeout(retry);
    connection?.abort();
    connection = null;
    if (document.hidden) return;
    const mine = (connection = new AbortController());
    let silence;
    try {
      const reader = (await call(['events'], { type: 'changed' }, { signal: mine.signal })).body.getReader();
      while (!(await reader.read()).done) {
        clearTimeout(silence);
        silence = setTimeout(() => mine.abort(), LONGEST_SILENCE);
        pause = 500;
        connected(true);
        changed();
      }
    } catch (problem) {
      if (problem.status === 401) return;
    } finally {
      clearTimeout(silence);
    }
    if (connection === mine) {
      connected(false);
      retry = setTimeout(() => connect(Math.min(LONGEST_PAUSE, pause * 2)), pause);
    }
  }
  document.addEventListener('visibilitychange', () => connect());
  connect();
}
