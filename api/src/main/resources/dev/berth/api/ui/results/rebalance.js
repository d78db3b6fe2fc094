import { flow } from '../charts/flow.js';
import { h } from '../lib/dom.js';
import { count, decimal, fullName, number, some } from '../lib/format.js';
import { chosen, picker, redrawn, tabs } from '../parts/controls.js';
import { badge, callout, card, empty, list, tiles } from '../parts/layout.js';
import { ruleLink, workloadLink } from '../parts/links.js';
import { change } from '../parts/placement.js';
import { pagedTable } from '../parts/table.js';
import { caveats } from './caveats.js';
import { costCards, costTile } from './cost.js';
import { advisoriesCard, causesCard } from './placements.js';
import { useCard } from './use.js';

const MOST_TABS = 8;
const LIMITS = ['budget', 'cooldown', 'min-gain', 'time-limit'];

/** The clusters of goals such as 'drain=paris'. */
export const drainedBy = (goals) => goals.flatMap((goal) => /^drain=(.+)/.exec(goal)?.[1] ?? []);

export function rebalanceHeadline({ goals, moves, waves }) {
  const starts = d3.sum(waves, (wave) => wave.moves.filter((move) => move.from.length === 0).length);
  const steps = [moves > 0 && count(moves, 'move'), starts > 0 && count(starts, 'start')].filter(Boolean);
  const undrained = drainedBy(goals.filter(({ met }) => !met).map(({ goal }) => goal));
  const changes = waves.length === 0 ? 'Nothing to move' : `${steps.join(' and ') || 'Changes'} in ${count(waves.length, 'wave')}`;
  return undrained.length > 0 ? `${changes}, but work stays on ${some(undrained, 3)}` : changes;
}

export function rebalanceResult(operation) {
  const { cost, goals, moves, dips, restarts, waves, notes } = operation;
  // Work that a drain leaves is Pending, since it has no valid layout. But it runs, and does not wait.
  const left = new Set(goals.filter(({ goal }) => drainedBy([goal]).length > 0).flatMap(({ staying }) => staying.map(fullName)));
  return [
    tiles(
      costTile(cost, ' in this budget'),
      ...goals.filter(({ goal }) => goal !== 'cost').map(({ goal, measure, before, after, met }) =>
        ({ label: goal, value: `${decimal(before)} → ${decimal(after)}`, note: met ? measure : `${measure}; not met`, tone: met ? after < before && 'good' : 'warn' })),
      { label: 'Moves', value: moves, note: 'running bindings that change' },
      { label: 'Waves', value: waves.length, note: 'each verified' },
      { label: 'Dips', value: dips, tone: 'warn', note: 'stop before they start again' },
      ...(restarts > 0 ? [{ label: 'Restarts', value: restarts, tone: 'warn', note: 'lose their progress' }] : [])),
    caveats(operation),
    stayingCard('stay', 'What stays', goals.filter(({ goal }) => goal !== 'cost')),
    notes.length > 0 && callout('info', 'Notes', list(notes)),
    costCards(cost, moves),
    waves.length > 0 ? wavesCard(waves) : card('Moves', null, empty('Nothing to move', 'No move that the budget and the cooldown allow brings a goal nearer.')),
    stayingCard('dear', 'What could cost less', goals.filter(({ goal }) => goal === 'cost')),
    advisoriesCard(operation.placements),
    useCard(operation.clusters),
    causesCard(operation.placements.filter((each) => !left.has(fullName(each)))),
  ];
}

export function undoResult({ notes, waves }) {
  return [
    notes.length > 0 && callout('info', 'Notes', list(notes)),
    waves.length > 0 ? wavesCard(waves) : card('Moves', null, empty('Nothing to take back')),
  ];
}

function stayingCard(key, title, goals) {
  const rows = goals.filter(({ goal }) => goal !== 'place-pending').flatMap(({ goal, staying }) => staying.map((each) => ({ ...each, goal })));
  return rows.length > 0 && card(title, null, pagedTable(key, [
    ['Binding', workloadLink],
    ['Goal', (row) => row.goal],
    ['Rule', ({ rule }) => (LIMITS.includes(rule) ? rule : ruleLink(rule))],
    ['Why', (row) => h('p', row.reason), 'wide'],
  ], rows, { text: (row) => [fullName(row), row.rule, row.reason].join(' '), size: 6 }));
}

function wavesCard(waves) {
  const all = waves.flatMap(({ moves }, at) => moves.map((move) => ({ ...move, wave: String(at + 1) })));
  const choices = [['', 'All waves'], ...waves.map((wave, at) => [String(at + 1), `Wave ${at + 1}`])];
  return redrawn((redraw) => {
    const wave = chosen('wave', choices);
    const moves = all.filter((move) => !wave || move.wave === wave);
    return card('Moves',
      waves.length > 1 && (choices.length > MOST_TABS ? picker : tabs)('wave', 'Wave', choices, redraw, { movePage: '' }),
      flow(moves),
      pagedTable('move', [
        ['Binding', workloadLink],
        ['Wave', (move) => waves.length > 1 && number(move.wave)],
        ['Change', (move) => change(move.from, move.to), 'wide'],
        ['Why', (move) => h('p', move.dip && [badge('Dips', 'warn'), ' '], move.restarts && [badge('Restarts', 'warn'), ' '], move.reason), 'wide'],
      ], moves, { text: (move) => [fullName(move), move.reason, ...[...move.from, ...move.to].map((each) => each.name)].join(' ') }));
  });
}
