import { h, svg } from '../lib/dom.js';
import { recall, remember } from '../lib/storage.js';

export function brand() {
  return h('span.brand',
    svg('svg', { viewBox: '0 0 32 32', 'aria-hidden': 'true' },
      svg('rect', { width: 32, height: 32, rx: 7 }),
      svg('path', { d: 'M6 19h20l-3 6H9zM9 13h6v4H9zM17 13h6v4h-6zM17 7h6v4h-6z' })),
    'Berth');
}

/** Applies the remembered theme, and gives the button that changes it. Until then, the system decides. */
export function themeButton() {
  const root = document.documentElement;
  root.dataset.theme = recall('localStorage', 'theme');
  const toggle = () => {
    const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    root.dataset.theme = dark ? 'light' : 'dark';
    remember('localStorage', 'theme', root.dataset.theme);
  };
  return h('button.icon', { type: 'button', title: 'Light or dark', 'aria-label': 'Light or dark', onclick: toggle },
    svg('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' },
      svg('circle', { cx: 8, cy: 8, r: 6.25, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.5 }),
      svg('path', { d: 'M8 2a6 6 0 0 1 0 12z', fill: 'currentColor' })));
}
