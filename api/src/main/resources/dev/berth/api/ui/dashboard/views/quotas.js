import { bars, fullness } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { count, fullName } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { amountOf, amountText } from '../../lib/resources.js';
import { badge, card, empty, fold } from '../../parts/layout.js';
import { paged } from '../../parts/table.js';

function shareOf({ limit, used }, resource) {
  return amountOf(used, resource) > 0 ? amountOf(used, resource) / amountOf(limit, resource) : 0;
}

const fullest = (cap) => d3.max(Object.keys(cap.limit), (resource) => shareOf(cap, resource)) ?? 0;

function capBars(cap, prefix = '') {
  return Object.keys(cap.limit).map((resource) => {
    const share = shareOf(cap, resource);
    const [used, limit] = [cap.used, cap.limit].map((amounts) => amountText(resource, amountOf(amounts, resource)));
    return { label: prefix + resource, whole: 1, parts: [[fullness(share), share]], text: [h('b', used), ` of ${limit}`] };
  });
}

function quotaBox(quota) {
  const worst = d3.max([quota, ...quota.clusters], fullest);
  return h('div.box',
    h('header', h('a.name', { href: href(['workloads'], { namespace: quota.namespace }) }, fullName(quota)),
      worst >= 1 && badge(worst > 1 ? 'Over' : 'At a limit', 'bad')),
    bars(capBars(quota)),
    quota.clusters.length > 0 && fold(`quota-${fullName(quota)}`, `Limits on ${count(quota.clusters.length, 'cluster')}`,
      bars(quota.clusters.flatMap((cap) => capBars(cap, `${cap.name}: `)))));
}

export function quotasCard(quotas) {
  return card('Quotas', quotas.length > 1 && 'The fullest first', quotas.length === 0
    ? empty('No quotas', 'A FederatedResourceQuota caps what a namespace may use across the fleet.')
    : paged('quota', d3.sort(quotas, (quota) => -fullest(quota)), (page) => h('div.grid', page.map(quotaBox)), { text: fullName, size: 12 }));
}
