// The panel of hooks, for development.

import { $, element } from './render.js';

const KEPT_HOOKS = 200;

export function showHook({ name, detail, outcome }, texts) {
  const time = element('time', '', new Date().toLocaleTimeString('en-GB'));
  const line = element('li', '', time, element('code', '', name), element('span', '', outcome ? `${detail} ${texts[outcome]}` : detail));
  line.dataset.kind = name.split('.')[0];
  $('hooks').prepend(line);
  $('hooks').children[KEPT_HOOKS]?.remove();
}

export function showOwners({ counts }) {
  const owners = Object.entries(counts).sort(([, a], [, b]) => b - a);
  $('owners').replaceChildren(...owners.flatMap(([owner, count]) => {
    const bar = element('div', 'bar');
    bar.style.width = `${(100 * count) / owners[0][1]}%`;
    return [element('code', '', owner), bar, element('b', '', count)];
  }));
}
