// Parts of a page that load their data, and load it again when the fleet changes.
import { fill, h } from '../lib/dom.js';
import { failure } from './failure.js';

const regions = new WeakMap();

const regionsIn = (root) => [...root.querySelectorAll('.live')].map((element) => regions.get(element));

export const refreshAll = () => regionsIn(document).forEach((region) => region.refresh());

export const firstLoads = (root) => Promise.all(regionsIn(root).map((region) => region.first));

/**
 * Shows render(await load()). The element's reload() loads at once.
 *
 * pace: the least time between refreshes, in ms. polls(data): whether to refresh with no event.
 */
export function live(load, render, { pace = 1000, polls = () => false } = {}) {
  const element = h('div.live.stack', h('div.loading', { role: 'status' }, 'Loading…'));
  let [turn, due, timer, shown, loading, stale] = [0, 0, null, null, false, false];

  async function reload(quietly) {
    const [mine, began] = [++turn, performance.now()];
    [loading, stale] = [true, false];
    const [data, problem] = await load().then((value) => [value], (error) => [null, error]);
    if (mine !== turn) return;
    loading = false;
    // A slow server is asked less often.
    due = performance.now() + Math.max(pace, 3 * (performance.now() - began));
    if (!problem) {
      // The minute is a part of it, so that "5 min ago" moves on.
      const state = `${window.location.hash} ${Math.floor(Date.now() / 60000)} ${JSON.stringify(data)}`;
      if (state !== shown) fill(element, render(data));
      shown = state;
    } else if (!quietly || !shown || problem.status === 404) {
      shown = null;
      fill(element, failure(problem, element.reload));
    }
    if (stale || (!problem && polls(data))) refresh();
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
  regions.set(element, { refresh, first: reload(false) });
  return element;
}
