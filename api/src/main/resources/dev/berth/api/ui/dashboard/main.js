import { fill, h } from '../lib/dom.js';
import { themeButton } from '../parts/masthead.js';
import { hasToken, onTokenRefused, useToken } from './api.js';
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
    Object.assign(session, (await loadStatus()).standing);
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
  // The new page tries the token once more, and then says that it was refused.
  onTokenRefused(() => window.location.reload());
  showShell(theme, signOut);
}

start(false);
