import { fill, h } from '../lib/dom.js';
import { themeButton } from '../parts/masthead.js';
import { get, hasToken, onTokenRefused, useToken } from './api.js';
import { failure } from './failure.js';
import { session } from './session.js';
import { loadStatus, showShell } from './shell.js';
import { askForToken } from './signin.js';

const RETRY = 2000;
const theme = themeButton();

/** A new page holds nothing that was read with the token. */
function signOut() {
  useToken('');
  window.location.reload();
}

async function start(refused) {
  if (refused || (document.documentElement.dataset.tokens === 'true' && !hasToken())) {
    useToken(await askForToken(refused));
  }
  try {
    const [{ access, namespaces }] = await Promise.all([get(['access']), loadStatus()]);
    Object.assign(session, { access, operator: !namespaces });
  } catch (problem) {
    if (problem.status === 401) {
      useToken('');
      start(true);
    } else {
      fill(document.body, h('main.gate', failure(problem), h('p.muted', 'Trying again…')));
      setTimeout(() => start(false), RETRY);
    }
    return;
  }
  onTokenRefused(signOut);
  showShell(theme, signOut);
}

start(false);
