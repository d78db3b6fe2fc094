// The forms that start a job. What is entered is kept in the URL.
import { h } from '../../lib/dom.js';
import { href, param, setParams } from '../../lib/location.js';
import { card } from '../../parts/layout.js';
import { attempt } from '../actions.js';
import { get, post } from '../api.js';

const GOALS = [
  ['place-pending', 'Make room for pending work'],
  ['fix-drift', 'End breaches of rules'],
  ['unstick', 'Move replicas that cannot start'],
  ['failback', 'Return to preferred clusters'],
  ['cost', 'Lower the bill'],
  ['level', 'Even out use'],
  ['consolidate', 'Empty whole clusters'],
  ['survive=cluster', 'Survive the loss of a cluster'],
  ['survive=zone', 'Survive the loss of a zone'],
  ['survive=region', 'Survive the loss of a region'],
];
const LOSSES = [['zone', 'Each zone in turn'], ['region', 'Each region in turn'], ['provider', 'Each provider in turn']];

const keep = (name, value) => setParams({ [name]: value }, { typing: true });

const items = (text) => text.split(',').map((item) => item.trim()).filter(Boolean);

function field(label, name, attributes) {
  return h('label.field', label, h('input', { name, value: param(name), oninput: (event) => keep(name, event.target.value), ...attributes }));
}

const limit = (label, name, more) => field(label, name, { type: 'number', min: 0, placeholder: 'No limit', ...more });

function flag(label, name) {
  return h('label.check', h('input', { type: 'checkbox', name, checked: Boolean(param(name)), onchange: (event) => keep(name, event.target.checked) }), label);
}

function form(kind, verb, order, ...fields) {
  const outcome = h('div');
  const onsubmit = attempt(outcome, async () => {
    const { id } = await post(['jobs', kind], {}, JSON.stringify(order()));
    window.location.hash = href(['operations', id]);
  });
  return h('form.stack', { onsubmit }, fields, outcome, h('div.toolbar', h('button.primary', verb)));
}

/** A list of text that can be typed, or put together from the buttons under it. */
function listField(label, name, placeholder, suggestions) {
  const entry = field(label, name, { placeholder, spellcheck: 'false', autocomplete: 'off', list: `${name}-choices` });
  const input = entry.lastChild;
  const mark = () => buttons.forEach((button) => button.setAttribute('aria-pressed', items(input.value).includes(button.value)));
  const toggle = ({ target: { value } }) => {
    const now = items(input.value);
    input.value = (now.includes(value) ? now.filter((each) => each !== value) : [...now, value]).join(', ');
    input.dispatchEvent(new Event('input'));
  };
  const buttons = suggestions.map(([value, text]) => h('button.filter', { type: 'button', value, onclick: toggle }, text));
  input.addEventListener('input', mark);
  mark();
  return [entry, h('div.chips', buttons)];
}

/** Offers the clusters' names while one types. The forms work without. */
export function clusterChoices() {
  const lists = [['goals-choices', 'drain='], ['lose-choices', '']].map(([id, prefix]) => [h('datalist', { id }), prefix]);
  get(['status']).then(({ clusters }) => lists.forEach(([list, prefix]) =>
    list.append(...clusters.map(({ name }) => h('option', { value: prefix + name })))), () => {});
  return lists.map(([list]) => list);
}

export function rebalanceCard() {
  const numbers = ['maxMoves', 'maxMovesPerCluster', 'maxReplicasPerWorkload', 'minGainPercent', 'cooldownSeconds'];
  const order = () => ({
    goals: items(param('goals')),
    noDowntime: Boolean(param('noDowntime')),
    ...Object.fromEntries(numbers.filter(param).map((name) => [name, Number(param(name))])),
  });
  return card('Rebalance', 'Moves nothing until you approve', form('rebalance', 'Plan a rebalance', order,
    listField('Goals, the most important first. Also drain=CLUSTER and level=RESOURCE', 'goals', 'place-pending', GOALS),
    h('div.fields',
      limit('Most moves', 'maxMoves', { placeholder: 'Set by the goals' }),
      limit('Most moves per cluster', 'maxMovesPerCluster'),
      limit('Most replicas per workload', 'maxReplicasPerWorkload'),
      limit('Least gain, %', 'minGainPercent', { max: 100, step: 'any', placeholder: '0' }),
      limit('Cooldown after a placement, seconds', 'cooldownSeconds', { placeholder: '3600' })),
    flag('No downtime: start every replacement first', 'noDowntime')));
}

export function drillCard() {
  return card('Drill', 'A rehearsal that changes nothing', form('drill', 'Run a drill', () => ({ lose: items(param('lose')), quotas: !param('noQuotas') }),
    listField('What to lose: clusters, zone=NAME, region=NAME or provider=NAME', 'lose', 'Each cluster in turn', LOSSES),
    flag('Do not look for quotas that would help, which is quicker', 'noQuotas')));
}
