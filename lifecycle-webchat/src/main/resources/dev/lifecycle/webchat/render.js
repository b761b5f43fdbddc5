// Builds elements. Whatever comes from the server or the visitor is added as a text node, never as markup.

import { loadFile } from './history.js';

const TAGS = {
  bold: 'b', italic: 'i', underline: 'u', strikethrough: 's', code: 'code', code_block: 'pre', quote: 'blockquote',
};
const PLAYERS = { photo: 'img', video: 'video', animation: 'video', audio: 'audio', voice: 'audio' };

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The second click of a double click is ignored: by then another button may be under the pointer. */
export function button(action, ...label) {
  const made = element('button', '', ...label);
  made.onclick = (click) => {
    if (click.detail < 2) {
      action();
    }
    $('text').focus({ preventScroll: true });
  };
  return made;
}

export function link(url, ...label) {
  const made = element('a', '', ...label);
  if (/^(https?|tg|mailto):/i.test(url)) {
    Object.assign(made, { href: url, target: '_blank', rel: 'noreferrer' });
  }
  return made;
}

function styled({ style, detail }) {
  if (style === 'spoiler') {
    return Object.assign(element('span', 'spoiler'), { tabIndex: 0 });
  }
  return style === 'link' ? link(detail) : element(TAGS[style] ?? 'span', '');
}

/** Spans come outer first. One that reaches beyond the span around it is continued after that one. */
function formatted(text, spans) {
  const cuts = [...new Set([0, text.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  const root = document.createDocumentFragment();
  const open = [];
  let next = 0;
  for (const [index, from] of cuts.slice(0, -1).entries()) {
    const ended = open.findIndex(({ span }) => span.end <= from);
    const opening = ended < 0 ? [] : open.splice(ended).map(({ span }) => span).filter((span) => span.end > from);
    while (spans[next]?.start === from) {
      opening.push(spans[next++]);
    }
    for (const span of opening) {
      open.push({ span, node: (open.at(-1)?.node ?? root).appendChild(styled(span)) });
    }
    (open.at(-1)?.node ?? root).append(text.slice(from, cuts[index + 1]));
  }
  return root;
}

function attachment(file, texts) {
  const holder = element('div', 'file');
  const name = file.name ?? texts.file;
  const show = (url) => {
    const download = file.url ? link(url, `📎 ${name}`) : Object.assign(element('a', '', `📎 ${name}`), { href: url, download: name });
    const tag = file.kind === 'animation' && /\.gif$/i.test(file.name ?? url) ? 'img' : PLAYERS[file.kind];
    const player = tag && Object.assign(element(tag, ''), { src: url, alt: name, controls: true, onerror: () => holder.replaceChildren(download) });
    holder.replaceChildren(player ?? download);
  };
  if (file.url) {
    show(file.url);
  } else {
    loadFile(file.key).then((blob) => (blob ? show(holder.dataset.blob = URL.createObjectURL(blob)) : holder.append(name)));
  }
  return holder;
}

/** Frees the files of an element that leaves the page. */
export function discard(message) {
  message.querySelectorAll('[data-blob]').forEach((holder) => URL.revokeObjectURL(holder.dataset.blob));
  message.remove();
}

/** One line of the chat. The page gives its texts, the quoted text, and what sends an input. */
export function message(line, { texts, quoted, send }) {
  const bubble = element('div', 'bubble', ...(line.files ?? []).map((file) => attachment(file, texts)));
  bubble.dir = 'auto';
  if (quoted) {
    bubble.prepend(element('div', 'quoted', quoted));
  }
  bubble.append(formatted(line.text, line.spans ?? []));
  const made = element('div', `message ${line.from} ${line.state ?? ''}`, bubble);
  for (const row of line.buttons ?? []) {
    made.append(element('div', 'keys', ...row.map(({ label, url, data }) => (
      url ? link(url, label) : button(() => send({ data, message: line.id, drawing: line.drawing }), label)))));
  }
  if (line.from === 'draft') {
    made.append(element('div', 'keys', button(() => send({ stop: line.draft }), texts.stop)));
  }
  if (line.state === 'waiting' || line.state === 'refused') {
    made.append(element('small', '', texts[line.state]));
  }
  return made;
}
