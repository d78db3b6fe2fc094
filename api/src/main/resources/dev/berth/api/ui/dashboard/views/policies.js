import { h } from '../../lib/dom.js';
import { count, fullName, number } from '../../lib/format.js';
import { href, param } from '../../lib/location.js';
import { searchBox } from '../../parts/controls.js';
import { badge, chips, empty, fold, heading } from '../../parts/layout.js';
import { bindingName } from '../../parts/links.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { serverPages } from '../paging.js';

const MOST_SELECTORS = 5;
const PAGES = serverPages(50, 'policy', 'policies');

export function policiesView() {
  const results = live(() => get(['policies'], { search: param('search'), ...PAGES.query() }), (page) => [
    page.items.length > 0
      ? table([['Policy', title], ['Looks for', selectors], ['Selects', claims], ['Placement', placement, 'wide']], page.items)
      : nothing(),
    page.total > 0 && PAGES.pager(page, results.reload),
  ]);
  return [
    heading('Policies', { below: 'What each propagation policy selects. Where several match, the workload counts for the one that owns it.' }),
    h('section.card', searchBox('search', 'Search by name or namespace', results.reload, { after: '' }), results),
  ];
}

function nothing() {
  return param('search')
    ? empty('No policy matches')
    : empty('No policies', 'A binding that is sent as it is carries its own placement, and needs none.');
}

const title = (policy) => [h('span.name', bindingName(policy)), !policy.namespace && [' ', badge('Cluster-wide')]];

function selectorText({ kind, namespace, name, labelSelector }) {
  if (name) return `${kind} ${fullName({ namespace, name })}`;
  const terms = [
    ...Object.entries(labelSelector?.matchLabels ?? {}).map((pair) => pair.join('=')),
    ...(labelSelector?.matchExpressions ?? []).map(({ key, operator, values }) => `${key} ${operator} ${values ?? ''}`.trim()),
  ];
  return [`every ${kind}`, namespace && `in ${namespace}`, terms.length > 0 && `with ${terms.join(', ')}`].filter(Boolean).join(' ');
}

function selectors({ object }) {
  if (!object) return h('span.muted', 'Known only from its bindings');
  const all = object.spec.resourceSelectors.map(selectorText);
  return [chips(all.slice(0, MOST_SELECTORS)), all.length > MOST_SELECTORS && h('p.muted', `+${number(all.length - MOST_SELECTORS)} more`)];
}

function claims(policy) {
  const { states, examples } = policy;
  const total = d3.sum(Object.values(states));
  if (total === 0) return badge('Nothing', 'warn');
  return [
    h('p', h('a', { href: href(['workloads'], { policy: fullName(policy) }) }, count(total, 'workload')), ' ',
      states.pending > 0 && badge(`${number(states.pending)} pending`, 'bad')),
    h('p.muted', examples.join(', '), total > examples.length && ', …'),
  ];
}

function strategy(scheduling) {
  if (!scheduling || scheduling.replicaSchedulingType === 'Duplicated') return 'Duplicated';
  if (scheduling.replicaDivisionPreference === 'Aggregated') return 'Divided onto few clusters';
  return `Divided by ${scheduling.weightPreference?.dynamicWeight ? 'free room' : 'fixed weights'}`;
}

function placement(policy) {
  const spec = policy.object?.spec;
  return spec && fold(`policy-${fullName(policy)}`, strategy(spec.placement?.replicaScheduling), h('pre.source', JSON.stringify(spec, null, 2)));
}
