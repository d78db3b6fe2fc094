import { fill, h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { href } from '../lib/location.js';
import { badge, callout } from '../parts/layout.js';
import { brand } from '../parts/masthead.js';
import { get, hasToken } from './api.js';
import { follow } from './events.js';
import { listenToKeys, showKeys } from './keys.js';
import { live, refreshAll } from './live.js';
import { route } from './router.js';
import { SECTIONS } from './sections.js';
import { session } from './session.js';

export async function loadStatus() {
  const { mode = 'standalone', leader = true, rules, backlog } = await get(['status']);
  Object.assign(session, { mode, leader });
  return { mode, leader, backlog, stale: rules.problems.length > 0 };
}

/** The masthead, the notices that hold for every view, and the view itself. */
export function showShell(themeButton, signOut) {
  const nav = h('nav', { 'aria-label': 'Sections' });
  const main = h('main', { tabindex: -1 });
  const marks = h('span.chips');
  const connection = h('span.connection', { role: 'status' }, 'Connecting');
  const notices = live(loadStatus, (status) => {
    fill(marks, modeBadges(status));
    return status.stale && callout('warn', 'The last edit of the rules was refused',
      h('p', 'The rules from before it are still in force. ', h('a', { href: href(['rules']) }, 'See why')));
  }, { pace: 2000, polls: (status) => status.backlog > 0 });
  fill(document.body,
    h('button.skip', { type: 'button', onclick: () => main.focus() }, 'Skip to the content'),
    h('header.masthead', h('div', brand(), nav, h('div.tools',
      marks,
      connection,
      h('button.icon.keys', { type: 'button', title: 'Keyboard', 'aria-label': 'Keyboard', onclick: () => showKeys(SECTIONS) }, '?'),
      themeButton,
      hasToken() && h('button', { type: 'button', onclick: signOut }, 'Sign out')))),
    h('div.notices', notices),
    main);
  route(main, nav);
  listenToKeys(SECTIONS);
  follow({
    changed: refreshAll,
    connected: (up) => {
      const text = up ? 'Live' : 'Offline';
      if (connection.textContent !== text) fill(connection, text);
      connection.dataset.state = text;
      connection.title = up ? 'This page follows the fleet' : 'What you see may be out of date. Trying to reconnect';
    },
  });
}

function modeBadges({ mode, leader, backlog }) {
  return [
    backlog > 0 && badge(`${count(backlog, 'binding')} queued`),
    mode === 'shadow' && badge('Shadow mode', 'info'),
    mode === 'write' && badge(leader ? 'Leader' : 'Standby', leader ? 'good' : 'warn'),
    session.access !== 'read-write' && badge('Read-only'),
  ];
}
