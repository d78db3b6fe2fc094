import { fill, h } from '../lib/dom.js';
import { href, onNavigation, path } from '../lib/location.js';
import { empty } from '../parts/layout.js';
import { firstLoads } from './live.js';
import { SECTIONS } from './sections.js';
import { session } from './session.js';

/** The old view stays for so many ms, so that a quick load does not flicker. */
const PATIENCE = 250;

/** Keeps `main` showing the view that the URL names, and `nav` marking its section. Gives what makes the view afresh. */
export function route(main, nav) {
  let [turn, shownPath] = [0, null];
  async function show() {
    const mine = ++turn;
    const [first = SECTIONS[0].path, ...rest] = path();
    const section = SECTIONS.find((each) => each.path === first);
    const view = section?.views[rest.length];
    const page = h('div.stack', view ? view(...rest) : empty('There is no such page', h('a', { href: href([]) }, 'Go to the fleet')));
    fill(nav, SECTIONS.filter((each) => session.operator || !each.operators).map((each) => h('a', { href: href([each.path]), 'aria-current': each === section && 'page' }, each.title)));
    nav.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    await Promise.race([firstLoads(page), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
    if (mine !== turn) return;
    fill(main, page);
    document.title = [rest.at(-1), section?.title, 'Berth'].filter(Boolean).join(' · ');
    if (shownPath !== null && shownPath !== href(path())) {
      window.scrollTo(0, 0);
      main.focus({ preventScroll: true });
    }
    shownPath = href(path());
  }
  onNavigation(show);
  show();
  return show;
}
