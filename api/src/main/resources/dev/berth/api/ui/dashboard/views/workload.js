import { h } from '../../lib/dom.js';
import { ago, capital, moment, number } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { resourcesText } from '../../lib/resources.js';
import { callout, card, facts, heading, labelChips } from '../../parts/layout.js';
import { bindingName } from '../../parts/links.js';
import { grounds, shares, statusBadge, where, why } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { attempt, writeButton } from '../actions.js';
import { get, post } from '../api.js';
import { live } from '../live.js';
import { whyReadOnly } from '../session.js';
import { copiesCard, reasonsCard } from './explanation.js';

/** An explanation takes a turn of the scheduling loop, so it is asked for less often. */
const COSTLY = { pace: 5000 };

export function workloadView(namespace, name) {
  const outcome = h('div');
  const hold = (verb) => attempt(outcome, async () => {
    await post(['bindings', namespace, name, verb]);
    [summary, ...details].forEach((region) => region.reload());
  });
  // The summary says so if the workload is gone.
  const unlessGone = (request) => request.catch((problem) => (problem.status === 404 ? null : Promise.reject(problem)));
  const detail = (request, render, settings) => live(() => unlessGone(request()), (data) => data && render(data), settings);
  const summary = live(() => get(['workloads', namespace, name]), (workload) => [
    heading([bindingName(workload.placement), ' ', statusBadge(workload.state)], {
      above: h('a', { href: href(['workloads']) }, 'Workloads'),
      actions: [
        whyReadOnly() && h('span.muted', whyReadOnly()),
        workload.suspended ? writeButton('hold', 'Resume', hold('resume'), { style: 'primary' }) : writeButton('hold', 'Suspend', hold('suspend')),
      ],
    }),
    outcome,
    verdict(workload),
    about(workload),
  ]);
  const details = [
    detail(() => get(['workloads', namespace, name, 'status']), copiesCard, COSTLY),
    detail(() => get(['bindings', namespace, name, 'explain']), reasonsCard, COSTLY),
    detail(() => get(['decisions'], { namespace, name, limit: 10 }), history),
  ];
  return [summary, details];
}

function verdict({ state, placement, waitingSince }) {
  const tone = { pending: 'bad', suspended: 'info' }[state] ?? 'warn';
  return [
    placement.reason && callout(tone, capital((state !== 'suspended' && placement.cause) || state), grounds(placement),
      waitingSince && h('p.muted', { title: moment(waitingSince) }, `It began to wait ${ago(waitingSince)}.`)),
    placement.drift && callout('warn', 'It runs in breach of a rule', why({ drift: placement.drift })),
    placement.advisories && callout('warn', 'It breaks a rule that is not enforced', why({ advisories: placement.advisories })),
  ];
}

function about({ kind, name, replicas, requests, policy, labels, placement }) {
  // Every pod takes one of a cluster's pods, which goes without saying.
  const { pods, ...asked } = requests;
  return card('About', null, h('div.two', facts(
    ['Workload', `${kind} ${name}`],
    ['Replicas', replicas > 0 && number(replicas)],
    [pods > 1 ? `Its ${pods} pods request` : 'Each requests', resourcesText(asked)],
    ['Clusters', shares(placement.clusters, 6)]), facts(
    ['Priority', placement.priority ?? 0],
    ['Policy', policy && h('a', { href: href(['policies'], { search: policy }) }, policy)],
    ['Affinity term', placement.term],
    ['Dispatch', placement.dispatchSuspended ? 'Suspended' : placement.dispatchSuspendedOn && `Suspended on ${placement.dispatchSuspendedOn.join(', ')}`],
    ['Unlike Karmada', placement.difference],
    ['Labels', Object.keys(labels).length > 0 && labelChips(labels)])));
}

function history({ items }) {
  return items.length > 0 && card('Latest decisions', null, table([
    ['When', ({ time }) => h('time', { datetime: time }, moment(time))],
    ['Status', ({ placement }) => statusBadge(placement.status)],
    ['Where', ({ placement }) => where(placement)],
    ['Why', ({ placement }) => why(placement), 'wide'],
  ], items));
}
