import { bars } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { ago, decimal, number, percent } from '../../lib/format.js';
import { amountOf, amountText, resourceNames, resourcesText } from '../../lib/resources.js';
import { badge, card, empty, heading, legend, tiles } from '../../parts/layout.js';
import { workloadLink } from '../../parts/links.js';
import { pagedTable } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';

export function teamsView() {
  return [
    heading('Teams', { below: 'A workload’s team is its label berth.dev/team, or else its namespace.' }),
    live(() => get(['teams']), ({ teams }) => (teams.length > 0
      ? [totals(teams), teamsCard(teams)]
      : card('Teams', null, empty('No teams', 'No workload runs or waits.')))),
  ];
}

const borrows = (team) => resourceNames([team.borrowed]).length > 0;

const totals = (teams) => tiles(
  { label: 'Teams', value: teams.length },
  { label: 'Borrowing', value: teams.filter(borrows).length },
  { label: 'Running', value: d3.sum(teams, (team) => team.running) },
  { label: 'Waiting', value: d3.sum(teams, (team) => team.waiting), tone: 'warn' });

function teamsCard(teams) {
  const guaranteed = teams.some((team) => resourceNames([team.guarantee]).length > 0);
  const key = guaranteed
    ? legend(['used', 'Within the guarantee'], ['tight', 'Borrowed'])
    : 'Guarantees need --library fair-share';
  return card('Use and queues', key, pagedTable('team', [
    ['Team', title],
    ['Use', use, 'wide'],
    ['Share', share],
    ['Queue', queue, 'wide'],
  ], d3.sort(teams, (team) => -team.share / team.weight), { text: (team) => team.name, size: 25 }));
}

const title = (team) => [
  h('p', h('span.name', team.name || 'Cluster-wide'), borrows(team) && [' ', badge('Borrows', 'warn')]),
  h('p.muted', `Weight ${decimal(team.weight)} · ${number(team.running)} running`),
];

function use(team) {
  const names = resourceNames([team.guarantee, team.borrowed]);
  if (names.length === 0) return h('span.muted', resourcesText(team.used) || 'Nothing');
  return bars(names.map((name) => {
    const [guarantee, used, borrowed] = [team.guarantee, team.used, team.borrowed].map((amounts) => amountOf(amounts, name));
    const text = (amount) => amountText(name, amount);
    return {
      label: name,
      whole: Math.max(guarantee, used),
      parts: [['used', used - borrowed], ['tight', borrowed]],
      text: [h('b', text(used)), guarantee === 0 ? ', all borrowed' : [` of ${text(guarantee)} guaranteed`, borrowed > 0 && `, ${text(borrowed)} borrowed`]],
    };
  }));
}

const share = (team) => [h('p', percent(team.share)), h('p.muted', `${percent(team.recentShare)} of late`)];

const queue = (team) => (team.waiting === 0 ? h('span.muted', 'Empty') : [
  h('p', `${number(team.waiting)} waiting`),
  team.oldestWaiting.map((each) =>
    h('p', workloadLink(each), h('span.muted', ` ${[each.created && ago(each.created), each.cause].filter(Boolean).join(', ')}`))),
]);
