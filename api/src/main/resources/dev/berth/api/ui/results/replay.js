import { timeline } from '../charts/timeline.js';
import { capital, count, decimal, fullName, money, number, percent } from '../lib/format.js';
import { amountText, resourcesText } from '../lib/resources.js';
import { callout, card, columns, legend, list, tiles } from '../parts/layout.js';
import { pagedTable } from '../parts/table.js';

const STYLES = ['used', 'tight'];
const WAITS = ['mean', 'p50', 'p95', 'worst'];

/** In its two largest units. */
function duration(seconds) {
  const whole = Math.round(seconds);
  const parts = [[whole / 86400, 'd'], [(whole / 3600) % 24, 'h'], [(whole / 60) % 60, 'm'], [whole % 60, 's']]
    .map(([amount, unit]) => amount >= 1 && `${Math.floor(amount)}${unit}`);
  const first = parts.findIndex(Boolean);
  return first < 0 ? '0s' : parts.slice(first, first + 2).filter(Boolean).join('\u00a0');
}

const waitOf = (group, figure) => (group.neverRan === group.jobs ? '–' : duration(group[`${figure}Wait`]));

export function replayHeadline({ summary, label, against }) {
  if (summary.neverRan === summary.jobs) return `None of ${count(summary.jobs, 'job')} would run`;
  const other = against ? `, and ${waitOf(against.summary, 'mean')} under ${against.label}` : '';
  return `${count(summary.jobs, 'job')} would wait ${waitOf(summary, 'mean')} on average under ${label}${other}`;
}

export function replayResult(replay) {
  const { summary, against, purchase, warnings } = replay;
  const runs = [replay, against].filter(Boolean);
  const tile = (label, figure, tone) =>
    ({ label, value: figure(summary), tone, note: against && `${figure(against.summary)} under ${against.label}` });
  const chart = (title, aside, values, settings) =>
    card(title, against ? legend(...runs.map((run, at) => [STYLES[at], [run.label, aside && `: ${aside(run)}`]])) : aside?.(replay),
      timeline(title, runs.map((run, at) => ({ start: run.summary.start, step: run.use.step, values: values(run), style: STYLES[at] })),
        { origin: replay.origin, ...settings }));
  // Devices first, since they are what a fleet is short of.
  const resources = d3.sort(replay.use.resources.map((each, at) => ({ ...each, at })), ({ name }) => !name.includes('/'));
  const charts = [
    chart('Mean jobs waiting', null, (run) => run.use.waiting, { text: decimal }),
    ...resources.map(({ name, allocatable, at }) =>
      chart(`${name} in use`, allocatable > 0 ? (run) => `${percent(run.use.resources[at].mean / allocatable)} on average` : null,
        (run) => run.use.resources[at].used, { ceiling: allocatable || null, text: (amount) => amountText(name, amount) })),
  ];
  return [
    tiles(
      ...['mean', 'p95', 'worst'].map((figure) => tile(`${capital(figure)} wait`, (each) => waitOf(each, figure))),
      tile('Never ran', (each) => each.neverRan, 'bad'),
      tile('Preemptions', (each) => each.preemptions, 'warn'),
      summary.bill !== undefined && tile('Bill', (each) => money(each.bill))),
    warnings && callout('warn', count(warnings.length, 'warning'), list(warnings)),
    purchase && purchaseCallout(purchase),
    d3.range(0, charts.length, 2).map((at) => columns(charts[at], charts[at + 1])),
    waitsCard('Size', 'sizes', runs),
    replay.teams.length > 1 && waitsCard('Team', 'teams', runs),
    runs.map((run, at) => run.summary.neverRan > 0 && neverRanCard(run, at, against)),
  ];
}

function purchaseCallout({ statistic, target, node, met, nodes, add, proved, after }) {
  const goal = `a ${statistic} wait of at most ${duration(target)}`;
  if (!met) return callout('bad', `No number of such nodes that was tried gives ${goal}`);
  if (nodes === 0) return callout('good', `The fleet needs no more nodes for ${goal}`);
  const places = Object.entries(add).map(([cluster, amount]) => `${number(amount)} to ${cluster}`).join(', ');
  return callout('info', `Add ${count(nodes, 'node')} for ${goal}`,
    `Add ${places}, each with ${resourcesText(node)}. It is then ${waitOf(after, statistic)}. `,
    proved ? 'Every way to add one node fewer misses the target.' : 'Not every way to add fewer was tried.');
}

/** One row for each group and run, so that a phone, which shows a row as a block, labels every figure. */
function waitsCard(title, key, runs) {
  const rows = d3.transpose(runs.map((run, at) => run[key].map((group) => ({ ...group, at })))).flat();
  const counts = (field) => (row) => row[field] > 0 && number(row[field]);
  return card(`Waits by ${title.toLowerCase()}`, null,
    pagedTable(key, [
      [title, (row) => row.name],
      ['Under', ({ at }) => runs.length > 1 && legend([STYLES[at], runs[at].label])],
      ['Jobs', (row) => number(row.jobs), 'number'],
      ...WAITS.map((figure) => [capital(figure), (row) => waitOf(row, figure), 'number']),
      ['Preempted', counts('preemptions'), 'number'],
      ['Never ran', counts('neverRan'), 'number'],
    ], rows, { text: (row) => row.name, size: 12 * runs.length }));
}

function neverRanCard({ jobs, label }, at, compared) {
  return card('Jobs that never ran', compared && `under ${label}`,
    pagedTable(`neverRan${at}`, [['Job', fullName], ['Team', (job) => job.team], ['Why', (job) => job.reason]],
      jobs.filter((job) => job.started === undefined), { text: (job) => `${fullName(job)} ${job.reason}` }));
}
