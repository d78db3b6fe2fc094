// The server's pages. Each names the next, so the way back is remembered here.
import { param, setParams } from '../lib/location.js';
import { pager } from '../parts/controls.js';

const earlier = new Map();

/** For a list that is loaded with `continue: param('after')`. */
export function serverPager(page, text, reload) {
  const here = param('after');
  const turnTo = (after) => () => {
    setParams({ after });
    reload();
  };
  if (page.continue) earlier.set(page.continue, here);
  return pager('page', text, here ? turnTo(earlier.get(here)) : null, page.continue && turnTo(page.continue));
}
