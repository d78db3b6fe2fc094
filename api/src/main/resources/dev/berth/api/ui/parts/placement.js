// The pieces of a placement, as a plan, a job and the API all write it.
import { h } from '../lib/dom.js';
import { capital, count, fullName, number, some } from '../lib/format.js';
import { badge } from './layout.js';
import { ruleLink } from './links.js';

const TONES = new Map(Object.entries({
  placed: 'good', moved: 'good', ready: 'good', done: 'good', created: 'good',
  partial: 'warn', adrift: 'warn', skipped: 'warn', waiting: 'warn',
  pending: 'bad', stale: 'bad', stranded: 'bad', failed: 'bad', unhealthy: 'bad',
  paused: 'info', suspended: 'info', running: 'info', updated: 'info',
}));

export const statusBadge = (status) => badge(capital(status), TONES.get(status.toLowerCase()));

export const modeBadge = (enforcement) => badge(capital(enforcement), enforcement === 'enforced' ? '' : 'warn');

export function shares(clusters, most = 3) {
  if (clusters.length === 0) return h('span.muted', 'nowhere');
  const rest = clusters.slice(most).map((each) => each.name);
  return h('span.chips',
    clusters.slice(0, most).map(({ name, replicas }) => h('span.chip', name, replicas > 0 && h('b', `×${number(replicas)}`))),
    rest.length > 0 && h('span.muted', { title: some(rest, 100) }, `+${number(rest.length)} more`));
}

/** Clusters that keep what they have are left out of a long change, since they would hide it. */
export function change(before, after) {
  const key = ({ name, replicas }) => `${replicas} ${name}`;
  const same = d3.intersection(before.map(key), after.map(key));
  const brief = Math.max(before.length, after.length) > 2 && same.size > 0;
  const side = (all) => {
    const shown = brief ? all.filter((each) => !same.has(key(each))) : all;
    return brief && shown.length === 0 ? h('span.muted', 'none') : shares(shown);
  };
  return h('span.chips', side(before), h('span.arrow', '→'), side(after),
    brief && h('span.muted', `(${number(same.size)} unchanged)`));
}

export const where = ({ before, clusters }) => (before ? change(before, clusters) : shares(clusters));

export const grounds = ({ reason, rule }) => h('p', reason, ' ', ruleLink(rule));

const COUNTED = ['replica', 'cluster', 'domain', 'pair', 'change'];

export const breachSize = (size, unit) => (COUNTED.includes(unit) ? count(size, unit) : `${d3.format(',~f')(size)} ${unit}`);

export const advisory = ({ rule, enforcement, reason, clusters, size, unit }) => h('p',
  modeBadge(enforcement), ' ', clusters && `${some(clusters, 4)}: `, reason, ` (broken by ${breachSize(size, unit)}) `, ruleLink(rule));

export function why(placement) {
  return [
    placement.reason && grounds(placement),
    (placement.drift ?? []).slice(0, 2).map(({ cluster, reason, rule }) =>
      grounds({ reason: cluster ? `${cluster}: ${reason}` : reason, rule })),
    (placement.advisories ?? []).map(advisory),
    placement.difference && h('p.muted', capital(placement.difference)),
  ];
}

export function searchText(placement) {
  const clusters = [...placement.clusters, ...(placement.before ?? [])].map((each) => each.name);
  const advised = (placement.advisories ?? []).map((each) => each.rule);
  return [fullName(placement), placement.status, placement.reason, placement.rule, ...advised, ...clusters].join(' ');
}
