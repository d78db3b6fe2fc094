import { fill, h } from '../lib/dom.js';
import { onNavigation } from '../lib/location.js';
import { card, heading } from '../parts/layout.js';
import { brand, themeButton } from '../parts/masthead.js';
import { diffHeadline, diffResult } from '../results/diff.js';
import { drillHeadline, drillResult } from '../results/drill.js';
import { planHeadline, planResult } from '../results/plan.js';
import { rebalanceHeadline, rebalanceResult } from '../results/rebalance.js';
import { replayHeadline, replayResult } from '../results/replay.js';

const VIEWS = {
  plan: [planHeadline, planResult],
  rebalance: [rebalanceHeadline, rebalanceResult],
  migrate: [rebalanceHeadline, rebalanceResult],
  drill: [drillHeadline, drillResult],
  simulate: [replayHeadline, replayResult],
  'rules diff': [diffHeadline, diffResult],
};

async function readResult() {
  const { dataset, textContent } = document.getElementById('result');
  if (dataset.encoding === 'plain') return JSON.parse(textContent);
  const characters = atob(textContent);
  const bytes = new Uint8Array(characters.length).map((zero, at) => characters.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

readResult().then((result) => {
  const { command } = document.documentElement.dataset;
  const [headline, body] = VIEWS[command];
  const main = h('main.stack');
  const provenance = card('Made from', null, document.getElementById('provenance'));
  const draw = () => fill(main, heading(headline(result), { above: `berth ${command}` }), body(result), provenance);
  draw();
  onNavigation(draw);
  document.title = `${headline(result)} · berth ${command}`;
  fill(document.body, h('header.masthead', h('div', brand(), h('div.tools', themeButton()))), main);
});
