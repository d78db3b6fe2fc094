import { card, empty } from '../../parts/layout.js';
import { workloadLink } from '../../parts/links.js';
import { shares, statusBadge } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { serverPages } from '../paging.js';

const PAGES = serverPages(20, 'difference');

/** In shadow mode, where Berth would have decided otherwise. The other scheduler's writes send no event, so it polls. */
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
      ]), { pace: 2000, polls: () => true });
  return region;
}
