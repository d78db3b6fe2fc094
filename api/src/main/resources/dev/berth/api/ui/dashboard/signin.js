import { fill, h } from '../lib/dom.js';
import { callout } from '../parts/layout.js';
import { brand } from '../parts/masthead.js';

/** Shows the form, and gives the token that is entered. */
export function askForToken(refused) {
  return new Promise((resolve) => {
    const input = h('input', {
      type: 'password', required: true, autocomplete: 'current-password',
      pattern: '\\s*[!-~]+\\s*', title: 'The token alone, without read-only or read-write before it',
    });
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim());
    };
    fill(document.body, h('main.gate', h('form.card', { onsubmit },
      brand(),
      h('h1', 'Sign in'),
      refused && callout('bad', 'The server does not know that token'),
      h('label.field', 'Token', input),
      h('p.muted', "One from the server's ", h('code', '--tokens'), ' file. It is kept in this tab only, until you close it or sign out.'),
      h('button.primary', 'Sign in'))));
    input.focus();
  });
}
