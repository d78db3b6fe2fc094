import { h } from '../../lib/dom.js';
import { count } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { callout, card, empty } from '../../parts/layout.js';
import { workloadLink } from '../../parts/links.js';
import { shares, statusBadge } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { serverPages } from '../paging.js';

const PAGES = serverPages(20, 'difference');

/** The other scheduler's writes send no event. */
const POLLING = { pace: 2000, polls: () => true };

export const differencesNotice = () => live(() => get(['differences'], { limit: 1 }), ({ total }) =>
  total > 0 && callout('info', `Berth differs from Karmada on ${count(total, 'binding')}`, h('p', h('a', { href: href(['operations']) }, 'See where, and why'))), POLLING);

/** In shadow mode, where Berth would have decided otherwise. */
export function differences() {
  const region = live(() => get(['differences'], PAGES.query()), (page) =>
    card('Differences from Karmada', 'Shadow mode: Berth decides, and writes nothing', page.total === 0
      ? empty('No differences', 'Berth would place every binding as Karmada has.')
      : [
        table([
          ['Binding', workloadLink],
          ['Karmada has', (each) => shares(each.actual)],
          ['Berth would have', (each) => shares(each.berth)],
          ['Status', (each) => statusBadge(each.status)],
          ['Why', (each) => each.reason, 'wide'],
        ], page.items),
        PAGES.pager(page, region.reload),
      ]), POLLING);
  return region;
}
