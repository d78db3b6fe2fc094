import { fill, h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { href } from '../lib/location.js';
import { badge, callout } from '../parts/layout.js';
import { brand } from '../parts/masthead.js';
import { forgetFailures } from './actions.js';
import { get, hasToken } from './api.js';
import { follow } from './events.js';
import { listenToKeys, showKeys } from './keys.js';
import { live, redrawAll, refreshAll } from './live.js';
import { route } from './router.js';
import { SECTIONS } from './sections.js';
import { session } from './session.js';

/** A restart can change how the server runs, and a reload of its tokens what this one may do. */
export async function loadStatus() {
  const [{ access, namespaces }, { mode = 'standalone', leader = true, paused, rules, backlog }] = await Promise.all([get(['access']), get(['status'])]);
  return { standing: { access, operator: !namespaces, mode, leader, paused }, backlog, stale: rules.problems.length > 0 };
}

/** The masthead, the notices that hold for every view, and the view itself. */
export function showShell(themeButton, signOut) {
  const nav = h('nav', { 'aria-label': 'Sections' });
  const main = h('main', { tabindex: -1 });
  const marks = h('span.chips');
  const connection = h('span.connection', { role: 'status' }, 'Connecting');

  function update(changes) {
    const changed = Object.keys(changes).filter((name) => changes[name] !== session[name]);
    if (changed.length === 0) return;
    Object.assign(session, changes);
    if (session.online) forgetFailures();
    redrawAll();
    // These decide which views there are.
    if (changed.includes('operator') || changed.includes('mode')) showView();
  }

  async function load() {
    const { standing, ...status } = await loadStatus();
    update(standing);
    return status;
  }

  const notices = live(load, ({ backlog, stale }) => {
    const standby = session.mode === 'write' && !session.leader;
    fill(marks, backlog > 0 && !standby && badge(`${count(backlog, 'binding')} queued`), modeBadges());
    return [
      !session.online && callout('bad', 'The connection to the server is lost', h('p', 'What you see may be out of date. The page catches up when it is back.')),
      session.paused && callout('warn', 'Scheduling is paused', h('p', 'Berth is reading the control plane again, or cannot reach it. What you see may be out of date.')),
      standby && callout('info', 'A standby decides nothing', h('p', 'Only the leader knows why work waits, which rules are broken, and what room is set aside.')),
      stale && callout('warn', 'The last edit of the rules was refused',
        h('p', 'The rules from before it are still in force. ', h('a', { href: href(['rules']) }, 'See why'))),
    ];
  });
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
  const showView = route(main, nav);
  listenToKeys(SECTIONS);
  follow({
    changed: refreshAll,
    connected: (online) => {
      const text = online ? 'Live' : 'Offline';
      if (connection.textContent !== text) fill(connection, text);
      connection.dataset.state = text;
      update({ online });
    },
  });
}

function modeBadges() {
  const { mode, leader, access } = session;
  return [
    mode === 'shadow' && badge('Shadow mode', 'info'),
    mode === 'write' && badge(leader ? 'Leader' : 'Standby', leader ? 'good' : 'warn'),
    access !== 'read-write' && badge('Read-only'),
  ];
}
