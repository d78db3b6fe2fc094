// Parts of a page that load their data, and load it again when the fleet changes.
import { fill, h } from '../lib/dom.js';
import { failure } from './failure.js';
import { session } from './session.js';

const regions = new WeakMap();

const regionsIn = (root) => [...root.querySelectorAll('.live')].map((element) => regions.get(element));

export const refreshAll = () => regionsIn(document).forEach((region) => region.refresh());

/** For when the session has changed, and the data has not. */
export const redrawAll = () => regionsIn(document).forEach((region) => region.draw());

export const firstLoads = (root) => Promise.all(regionsIn(root).map((region) => region.first));

/** Whether the server has said nothing of the data, so that what is shown is still the best that is known. */
const isPassing = ({ status }) => status === 0 || status === 429 || status >= 500;

/**
 * Shows render(await load()). The element's reload() loads at once.
 *
 * pace: the least time between refreshes, in ms. polls(data): whether to refresh with no event.
 */
export function live(load, render, { pace = 1000, polls = () => false } = {}) {
  const element = h('div.live.stack', h('div.loading', { role: 'status' }, 'Loading…'));
  let [turn, due, timer, shown, loading, stale] = [0, 0, null, null, false, false];

  function draw() {
    if (!shown) return;
    // The minute is a part of it, so that "5 min ago" moves on.
    const state = JSON.stringify([window.location.hash, Math.floor(Date.now() / 60000), session, shown.data]);
    if (state !== shown.state) fill(element, render(shown.data));
    shown.state = state;
  }

  async function reload(quietly) {
    const [mine, began] = [++turn, performance.now()];
    [loading, stale] = [true, false];
    const [data, problem] = await load().then((value) => [value], (error) => [null, error]);
    if (mine !== turn) return;
    loading = false;
    // A slow server is asked less often.
    due = performance.now() + Math.max(pace, 3 * (performance.now() - began));
    if (!problem) {
      shown = { ...shown, data };
      draw();
    } else if (!quietly || !shown || !isPassing(problem)) {
      shown = null;
      fill(element, failure(problem, element.reload));
    }
    if (stale || (problem ? session.online && isPassing(problem) : polls(data))) refresh();
  }

  function refresh() {
    stale = true;
    if (loading || timer) return;
    timer = setTimeout(() => {
      timer = null;
      if (element.isConnected) reload(true);
    }, due - performance.now());
  }

  element.reload = () => reload(false);
  regions.set(element, { refresh, draw, first: reload(false) });
  return element;
}
