import { fill, h } from '../../lib/dom.js';
import { count, fullName, number } from '../../lib/format.js';
import { badge, card, empty, heading } from '../../parts/layout.js';
import { bindingName, workloadLink } from '../../parts/links.js';
import { statusBadge } from '../../parts/placement.js';
import { pagedTable } from '../../parts/table.js';
import { caveats } from '../../results/caveats.js';
import { placementTable } from '../../results/placements.js';
import { attempt, writeButton } from '../actions.js';
import { post } from '../api.js';
import { live } from '../live.js';
import { session, whyReadOnly } from '../session.js';

const EXAMPLE = `apiVersion: apps/v1
kind: Deployment
metadata: {namespace: demo, name: web}
spec:
  replicas: 6
  template:
    spec:
      containers:
        - name: web
          resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: demo, name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
`;

const PREVIEW = { title: 'Preview', name: (binding) => h('span.name', bindingName(binding)), fate: (result) => badge(`Would be ${result}`) };
const APPLIED = { title: 'Applied', name: workloadLink, fate: statusBadge };

/** It outlasts a visit to another view. It may hold Secrets, so it is in no URL and no storage. */
let draft = '';

export function manifestView() {
  const outcome = h('div.stack', { 'aria-live': 'polite' });
  const edited = () => {
    draft = editor.value;
    fill(outcome, h('section.card', empty('No preview yet', 'A preview stores and reserves nothing.')));
  };
  const editor = h('textarea', {
    required: true, rows: 20, spellcheck: 'false', 'aria-label': 'Manifests', placeholder: 'Workloads, policies or bindings, in YAML or JSON',
    oninput: edited,
    onkeydown: (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && editor.form.requestSubmit(),
  }, draft);
  const preview = attempt(outcome, async () => {
    const text = editor.value;
    const answer = await post(['objects'], { dryRun: 'true' }, text);
    // Only what was previewed can be applied.
    if (text !== editor.value) return;
    const refusal = h('div');
    const apply = attempt(refusal, async () => fill(outcome, result(await post(['objects'], {}, text), APPLIED)));
    const actions = live(async () => answer.warnings.length > 0, (doubtful) => applyButton(apply, doubtful));
    fill(outcome, refusal, result(answer, PREVIEW, actions));
    outcome.querySelector('header').scrollIntoView({ block: 'nearest' });
  });
  const useExample = () => {
    editor.value = EXAMPLE;
    edited();
  };
  edited();
  return [
    heading('Try a manifest', { below: 'See where it would go on the fleet as it is now, and then apply it.' }),
    h('div.columns.top',
      h('form.card', { onsubmit: preview }, editor,
        h('div.toolbar', h('button.primary', { title: 'Ctrl+Enter' }, 'Preview'), h('button', { type: 'button', onclick: useExample }, 'Use an example'))),
      outcome),
  ];
}

function applyButton(apply, doubtful) {
  const barred = session.mode === 'standalone' ? whyReadOnly() : 'Apply it to the control plane, with kubectl.';
  return h('div.aside', barred || 'Nothing is stored yet',
    writeButton('apply', doubtful ? 'Apply anyway' : 'Apply', apply, { style: doubtful ? '' : 'primary', barred }));
}

function result({ objects, warnings, placements }, { title, name, fate }, actions) {
  const pending = placements.filter((each) => each.status === 'Pending').length;
  return card(`${title}: ${count(placements.length, 'binding')}${pending > 0 ? `, ${number(pending)} pending` : ''}`, actions,
    caveats({ warnings }),
    placements.length > 0
      ? placementTable('binding', placements, name)
      : empty('Nothing to place', 'A workload gets a binding only when a policy selects it.'),
    h('h3', count(objects.length, 'object')),
    pagedTable('object', [['Object', fullName], ['Kind', (each) => each.kind], ['Result', (each) => fate(each.result), 'wide']], objects, { size: 10 }));
}
