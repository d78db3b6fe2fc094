// The server's pages. Each names only the next, so the URL keeps the way to this one.
import { count, number } from '../lib/format.js';
import { param, setParams } from '../lib/location.js';
import { pager } from '../parts/controls.js';

const trail = () => param('after').split('~').filter(Boolean);

/** A list in pages of `limit`: the `query` that loads the present one, and the `pager` to put under it. */
export function serverPages(limit, noun, plural) {
  return {
    query: () => ({ limit, continue: trail().at(-1) }),
    pager(page, reload, total = page.total) {
      const turnTo = (tokens) => () => {
        setParams({ after: tokens.join('~') });
        reload();
      };
      const here = trail();
      const at = here.length + 1;
      // Items come and go before this page, so only the server knows whether it is the last.
      const last = page.continue ? Math.max(at + 1, Math.ceil(total / limit)) : at;
      return pager('page', [last > 1 && `Page ${number(at)} of ${number(last)} · `, count(total, noun, plural)],
        at > 1 && turnTo(here.slice(0, -1)), page.continue && turnTo([...here, page.continue]));
    },
  };
}
