// Why a workload is where it is, and how it is doing there.
import { meter } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { capital, count, number } from '../../lib/format.js';
import { badge, callout, card, fold, list } from '../../parts/layout.js';
import { clusterLink, ruleLink } from '../../parts/links.js';
import { grounds, statusBadge } from '../../parts/placement.js';
import { pagedTable } from '../../parts/table.js';

const MOST_NAMES = 4;
const STATES = ['failed', 'unhealthy', 'skipped', 'waiting', 'planned', 'leaving', 'ready'];
const COLOURS = { failed: 'full', unhealthy: 'full', skipped: 'tight', waiting: 'kept', planned: 'kept', leaving: 'freed', ready: 'fine' };

export function reasonsCard({ placement, why, obstacles, conflicts, remedies, clusters }) {
  const said = [placement.reason, ...(placement.drift ?? []).map((each) => each.reason)];
  const reasons = [
    ...why.filter((sentence) => !said.includes(sentence)).map(capital),
    ...obstacles.filter((each) => !said.includes(each.reason)).map(grounds),
    ...conflicts.map((rules) => ['These rules contradict each other: ', rules.map((rule) => [ruleLink(rule), ' '])]),
  ];
  // Clusters with the same grounds share a row, so that a hundred take a few lines.
  const groups = d3.groups(clusters.map(withDecisiveGrounds), (each) => JSON.stringify([each.chosen, each.obstacles, each.notes])).map(([, same]) => same);
  const adrift = ({ name }) => placement.drift?.some(({ cluster }) => cluster === name);
  const rank = ([{ chosen, obstacles: inTheWay }]) => (chosen ? 0 : inTheWay.every((each) => each.curable) ? 1 : 2);
  return card('Why, cluster by cluster', count(clusters.length, 'cluster'),
    list(reasons),
    remedies.length > 0 && callout('info', 'Any one of these would place it', list(remedies.map(capital))),
    groups.length > 0 && pagedTable('why', [
      ['Clusters', names],
      ['Outcome', (same) => [adrift(same[0]) ? badge('Adrift', 'warn') : badge('Chosen', 'good'), same[0].obstacles.length > 0 ? badge('Not now', 'warn') : badge('Possible'), badge('Ruled out')][rank(same)]],
      ['Grounds', ([{ obstacles: inTheWay, notes }]) => [inTheWay.map(grounds), notes.map((note) => h('p.muted', note))], 'wide'],
    ], d3.sort(groups, rank), { text: (same) => same.map((each) => each.name).join(' '), size: 15 }));
}

/** Where a cluster is ruled out, its lack of room is beside the point. */
function withDecisiveGrounds(cluster) {
  const lasting = cluster.obstacles.filter((each) => !each.curable);
  return cluster.chosen || lasting.length === 0 ? cluster : { ...cluster, obstacles: lasting };
}

function names(clusters) {
  const links = h('span.names', clusters.map((each) => clusterLink(each.name)));
  return clusters.length <= MOST_NAMES ? links : fold(`clusters-${clusters[0].name}`, count(clusters.length, 'cluster'), links);
}

/** One status for all of a workload's clusters. */
export function copiesCard({ summary, clusters }) {
  const copies = d3.sort(clusters.filter((copy) => copy.state !== 'Unused'), (copy) => STATES.indexOf(copy.state.toLowerCase()));
  const present = STATES.filter((state) => summary[state] > 0);
  const words = present.filter((state) => state !== 'ready').map((state) => `, ${number(summary[state])} ${state}`).join('');
  const headline = `Ready on ${number(summary.ready)} of ${count(copies.length - summary.leaving, 'cluster')}${words}`;
  const most = d3.max(copies, (copy) => copy.replicas);
  const replicas = ({ replicas: amount }) =>
    amount > 0 && h('span.inline', meter([['used', amount]], most, count(amount, 'replica')), number(amount));
  // Where all are skipped, the explanation says the same and more.
  return copies.length > summary.skipped && card('Where it is', headline,
    copies.length > 1 && meter(present.toReversed().map((state) => [COLOURS[state], summary[state]]), copies.length, headline),
    pagedTable('copy', [
      ['Cluster', (copy) => clusterLink(copy.name)],
      ['State', (copy) => statusBadge(copy.state)],
      ['Replicas', replicas],
      ['Reason', (copy) => copy.reason, 'wide'],
    ], copies, { text: (copy) => `${copy.name} ${copy.state}`, size: 10 }));
}
