import { h } from '../../lib/dom.js';
import { capital, count, money, number } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { resourcesText, unitText } from '../../lib/resources.js';
import { badge, card, chips, columns, empty, facts, heading, labelChips } from '../../parts/layout.js';
import { table } from '../../parts/table.js';
import { attempt, writeButton } from '../actions.js';
import { get, post, Problem } from '../api.js';
import { live } from '../live.js';
import { serverPages } from '../paging.js';
import { session } from '../session.js';
import { capacityCard, health, setAsideCard } from './capacity.js';

const PAGES = serverPages(50, 'node');

export function clusterView(name) {
  async function load() {
    const cluster = (await get(['fleet'])).clusters.find((each) => each.name === name);
    if (!cluster) throw new Problem(404, { detail: `there is no cluster ${name}` });
    return { cluster, nodes: cluster.nodes > 0 && await get(['fleet', name, 'nodes'], PAGES.query()) };
  }
  const outcome = h('div');
  const cordonButton = (action) => writeButton('cordon', capital(action), attempt(outcome, () => post(['fleet', name, action]).then(page.reload)));
  const page = live(load, ({ cluster, nodes }) => [
    heading([name, ' ', badge(...health(cluster))], {
      above: h('a', { href: href(['fleet']) }, 'Fleet'),
      actions: [
        h('a.button', { href: href(['workloads'], { cluster: name }) }, count(cluster.workloads, 'workload')),
        h('a.button', { href: href(['operations'], { lose: name }) }, 'Drill its loss'),
        h('a.button', { href: href(['operations'], { goals: `drain=${name}` }) }, 'Plan a drain'),
        session.mode === 'standalone' && cordonButton(cluster.cordoned ? 'uncordon' : 'cordon'),
      ],
    }),
    outcome,
    columns(capacityCard([cluster]), card('About', null, facts(
      ['Provider', cluster.provider],
      ['Region', cluster.region],
      ['Zones', cluster.zones.join(', ')],
      ['Prices', cluster.bill !== undefined && Object.entries(cluster.prices).map(([resource, price]) => h('p', `${money(price)} for ${unitText(resource)}`))],
      ['Bill', cluster.bill !== undefined && money(cluster.bill)],
      ['Taints', cluster.taints.length > 0 ? chips(cluster.taints, 'warn') : 'None'],
      ['Labels', Object.keys(cluster.labels).length > 0 ? labelChips(cluster.labels) : 'None']))),
    setAsideCard([cluster]),
    card('Nodes', null, nodes ? [nodeTable(nodes.items), PAGES.pager(nodes, page.reload, cluster.nodes)] : grades(cluster)),
  ]);
  return page;
}

function nodeTable(nodes) {
  return table([
    ['Node', (node) => h('span.name', node.name)],
    ['Free', (node) => resourcesText(node.free) || 'nothing'],
    ['Taints', (node) => node.taints.length > 0 && chips(node.taints, 'warn')],
    ['Labels', (node) => Object.keys(node.labels).length > 0 && labelChips(node.labels), 'wide'],
  ], nodes);
}

function grades(cluster) {
  return cluster.grades.length === 0
    ? empty('Its nodes are not known', 'Send its Nodes with the Cluster, and Berth checks that each pod fits one.')
    : table([
      ['Grade', (grade) => grade.grade],
      ['Nodes', (grade) => number(grade.nodes)],
      ['Each has at least', (grade) => resourcesText(grade.free) || 'nothing', 'wide'],
    ], cluster.grades);
}
