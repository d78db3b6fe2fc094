import { fill, h } from '../../lib/dom.js';
import { capital, number } from '../../lib/format.js';
import { href, param, setParams } from '../../lib/location.js';
import { picker, searchBox, tabs } from '../../parts/controls.js';
import { empty, heading } from '../../parts/layout.js';
import { workloadLink } from '../../parts/links.js';
import { shares, statusBadge, why } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { serverPages } from '../paging.js';

const FILTERS = ['search', 'namespace', 'kind', 'cluster', 'policy', 'rule', 'state', 'cause'];
const FIRST_PAGE = { after: '' };
const PAGES = serverPages(50, 'workload');
const TYPING_PAUSE = 120;

const COLUMNS = [
  ['Workload', ({ placement }) => workloadLink(placement)],
  ['State', ({ state }) => statusBadge(state), 'short'],
  ['Kind', ({ kind }) => kind, 'short'],
  ['Replicas', ({ replicas }) => replicas > 0 && number(replicas), 'number'],
  ['Where, or why not', ({ placement }) =>
    [placement.clusters.length > 0 && shares(placement.clusters), why({ ...placement, difference: '' })], 'wide'],
];

export function workloadsView() {
  const filters = () => Object.fromEntries(FILTERS.map((name) => [name, param(name)]));
  // It outlasts each redraw, and so does a list in it that is open.
  const toolbar = h('div.toolbar');
  const results = live(() => get(['workloads'], { ...filters(), ...PAGES.query() }), (page) => {
    fill(toolbar, controls(page, results.reload));
    return [toolbar, page.items.length > 0 ? table(COLUMNS, page.items) : nothing(FILTERS.some(param)), PAGES.pager(page, results.reload)];
  });
  let timer;
  const typed = () => {
    clearTimeout(timer);
    timer = setTimeout(results.reload, TYPING_PAUSE);
  };
  return [heading('Workloads'), h('section.card', searchBox('search', 'Search by name, namespace or kind', typed, FIRST_PAGE), results)];
}

function controls({ states, causes, namespaces, kinds }, reload) {
  const counts = [['', d3.sum(Object.values(states))], ...Object.entries(states)];
  const choose = (name, all, values) => picker(name, capital(name),
    [['', all], ...[...new Set([...values, param(name)])].filter(Boolean).map((value) => [value, value])], reload, FIRST_PAGE);
  const remove = (name) => () => {
    setParams({ ...FIRST_PAGE, [name]: '' });
    reload();
  };
  return [
    tabs('state', 'State', counts.map(([state, amount]) => [state, capital(state || 'all'), h('b', number(amount))]), reload, { ...FIRST_PAGE, cause: '' }),
    choose('namespace', 'Any namespace', namespaces.map((namespace) => namespace || '-')),
    choose('kind', 'Any kind', kinds),
    (causes.length > 0 || param('cause')) && choose('cause', 'Any cause', causes.map((each) => each.cause)),
    ['cluster', 'policy', 'rule'].filter(param).map((name) =>
      h('button.filter', { type: 'button', title: 'Remove this filter', onclick: remove(name) }, `${capital(name)}: ${param(name)} ✕`)),
  ];
}

function nothing(filtered) {
  if (param('after')) return empty('Nothing is left on this page');
  return filtered
    ? empty('No workload matches', h('a', { href: href(['workloads']) }, 'Clear the filters'))
    : empty('No workloads yet', h('a', { href: href(['manifest']) }, 'Try a manifest'), ', or send one to ', h('code', 'POST /v1/objects'), '.');
}
