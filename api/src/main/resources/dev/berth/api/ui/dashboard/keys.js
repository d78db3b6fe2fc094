import { h } from '../lib/dom.js';
import { href } from '../lib/location.js';
import { facts } from '../parts/layout.js';
import { dialog } from './actions.js';

export function showKeys(sections) {
  dialog('Keyboard', facts(
    ...sections.map(({ key, title }) => [[h('kbd', 'g'), ' ', h('kbd', key)], title]),
    [h('kbd', '/'), 'Search this page'],
    [[h('kbd', 'j'), ' ', h('kbd', 'k')], 'The next or previous row'],
    [h('kbd', '?'), 'This list']), [['Close']]);
}

function step(by) {
  const rows = [...document.querySelectorAll('main td:first-child a, main a.cluster, main nav a')];
  rows[Math.max(0, rows.indexOf(document.activeElement) + by)]?.focus();
}

export function listenToKeys(sections) {
  let going = false;
  document.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
    if (target.matches('input, textarea, select')) {
      if (key === 'ArrowDown' && target.type === 'search') {
        event.preventDefault();
        step(1);
      }
      return;
    }
    const section = going && sections.find((each) => each.key === key);
    going = key === 'g';
    if (section) {
      window.location.hash = href([section.path]);
    } else if (key === '/') {
      event.preventDefault();
      document.querySelector('main input[type=search], main textarea')?.focus();
    } else if (key === 'j' || key === 'k') {
      step(key === 'j' ? 1 : -1);
    } else if (key === '?') {
      showKeys(sections);
    }
  });
}
