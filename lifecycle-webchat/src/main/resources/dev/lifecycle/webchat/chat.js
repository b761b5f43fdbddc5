// The chat page: it stores what happens in the history, and draws the history.

import { Connection } from './connection.js';
import { History, SCOPE, changesKeys, dropFiles, loadFile, storeFile } from './history.js';
import { showHook, showOwners } from './panel.js';
import { $, button, discard, element, link, message } from './render.js';

const LANGUAGE = `${SCOPE}language`;
const NOTICE_MILLIS = 4000;
const TYPING_MILLIS = 5000;
const NEAR_END_PIXELS = 24;

let setup;
let history;
let status = 'connecting';
let drafts = [];
let following = true;
let lastTop = 0;
let typingTimer;
let noticeTimer;
let shownKeys;

/** Where each draft stands among the lines, by its cause. The message that ends the draft is stored with that place. */
const draftOrders = new Map();

/** The elements on the page by id, each with the content that it was made from. */
const drawn = new Map();

function draw() {
  // The event of a scroll comes only with the next frame, by when this would have undone it.
  noteScroll();
  const lines = history.all();
  const shown = [...lines.filter((line) => line.text !== undefined), ...drafts].sort((a, b) => a.order - b.order);
  const ids = new Set(shown.map((line) => line.id));
  for (const [id, { node }] of drawn) {
    if (!ids.has(id)) {
      discard(node);
      drawn.delete(id);
    }
  }
  let previous = null;
  for (const line of shown) {
    const node = nodeOf(line);
    const expected = previous ? previous.nextSibling : $('messages').firstChild;
    if (node !== expected) {
      $('messages').insertBefore(node, expected);
    }
    previous = node;
  }
  drawKeys(lines);
  follow();
}

function nodeOf(line) {
  const before = drawn.get(line.id);
  if (before?.line === line) {
    return before.node;
  }
  const node = message(line, { texts: setup.texts, quoted: history.get(line.quoted)?.text, send });
  if (before && line.from === 'draft') {
    // Only the text, so that a click on the stop button is not lost between two versions.
    before.node.firstChild.replaceWith(node.firstChild);
    before.line = line;
    return before.node;
  }
  if (before) {
    before.node.before(node);
    discard(before.node);
  }
  drawn.set(line.id, { line, node });
  return node;
}

function drawKeys(lines) {
  const last = lines.findLast(changesKeys);
  const used = last?.input === 'one_time_keys' && lines.some((line) => line.order > last.order && line.sends?.text);
  const keys = used ? undefined : last?.keys;
  if (keys !== shownKeys) {
    shownKeys = keys;
    $('keys').replaceChildren(...(keys ?? []).map((row) => element('div', 'keys', ...row.map(({ label, kind, url }) => (
      url ? link(url, label) : Object.assign(button(() => say(label), label), { disabled: kind !== 'text' }))))));
  }
}

/** Only a move upwards ends the following: the end also moves away when a line grows. */
function noteScroll() {
  const { scrollHeight, scrollTop, clientHeight } = $('messages');
  following = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS || (following && scrollTop >= lastTop);
  lastTop = scrollTop;
}

function follow() {
  if (following) {
    $('messages').scrollTop = $('messages').scrollHeight;
    lastTop = $('messages').scrollTop;
  }
}

function drawStatus() {
  const name = status === 'online' && typingTimer ? 'typing' : status;
  if (setup && $('status').textContent !== setup.texts[name]) {
    Object.assign($('status'), { textContent: setup.texts[name], className: status });
  }
}

function showTyping(typing) {
  clearTimeout(typingTimer);
  typingTimer = typing && setTimeout(showTyping, TYPING_MILLIS);
  drawStatus();
}

function showNotice(text, millis) {
  $('notice-text').textContent = text;
  $('notice').hidden = false;
  $('dismiss').hidden = millis !== undefined;
  clearTimeout(noticeTimer);
  noticeTimer = millis && setTimeout(() => ($('notice').hidden = true), millis);
}

/** Lists the commands that begin with what is typed; with nothing to match, it closes the menu. */
function drawMenu(start) {
  const entries = start ? setup.menu.filter(({ command }) => `/${command}`.startsWith(start)) : [];
  $('menu').replaceChildren(...entries.map(({ command, description }) => button(() => {
    $('text').value = `/${command} `;
    drawMenu();
  }, element('code', '', `/${command}`), description)));
  $('menu').hidden = entries.length === 0;
  $('commands').ariaExpanded = String(entries.length > 0);
}

const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join('-');

function send(sends, id = newId()) {
  const repeats = (line) => line.state === 'waiting' && !sends.text && JSON.stringify(line.sends) === JSON.stringify(sends);
  if (!history.all().some(repeats)) {
    history.put({ id, order: history.nextOrder(), from: 'own', text: sends.text, sends, state: 'waiting' });
    draw();
    connection.flush();
  }
}

function say(text, id) {
  following = true;
  send({ text }, id);
}

const signals = {
  notice: ({ text }) => showNotice(text, NOTICE_MILLIS),
  alert: ({ text }) => showNotice(text),
  typing: () => showTyping(true),
  hook: (hook) => showHook(hook, setup.texts),
  owners: showOwners,
};

const chat = {
  wantedLanguage: () => localStorage.getItem(LANGUAGE) ?? navigator.language,

  setUp(given) {
    if (given.visitor !== setup?.visitor) {
      history = new History(given.visitor);
      $('hooks').replaceChildren();
    }
    setup = given;
    const { texts } = setup;
    document.documentElement.lang = setup.language ?? '';
    document.querySelectorAll('[data-text]').forEach((node) => (node.textContent = texts[node.dataset.text]));
    document.querySelectorAll('[data-label]').forEach((node) => (node.ariaLabel = texts[node.dataset.label]));
    document.body.classList.toggle('with-hooks', setup.hooks);
    $('panel').hidden = !setup.hooks;
    $('avatar').textContent = [...texts.title][0] ?? '';
    Object.assign($('text'), { placeholder: texts.write, maxLength: setup.longestText });
    $('commands').hidden = setup.menu.length === 0;
    $('language').replaceChildren(...Object.entries(setup.languages).map(([tag, name]) => new Option(name, tag)));
    Object.assign($('language'), { value: setup.language, hidden: $('language').length < 2 });
    const suggestions = texts.suggestions.split('|').map((text) => text.trim()).filter(Boolean);
    $('suggestions').replaceChildren(...suggestions.map((text) => button(() => say(text), text)));
    drawn.forEach(({ node }) => discard(node));
    drawn.clear();
    drawMenu();
    drawStatus();
    draw();
  },

  /** Stores a message, an edit or a deletion. The server repeats one whose acknowledgement it has missed. */
  async store({ id, type, message: lineId, cause, ...content }, fetchFile) {
    const isKnown = (line) => line && (type === 'message' || line.drawing === id || line.deleted);
    if (isKnown(history.get(lineId))) {
      return;
    }
    for (const [index, file] of (content.files ?? []).entries()) {
      if (!file.url) {
        file.key = `${id} ${index}`;
        // On a slow line the server takes the change back between two files, so each attempt must go on where the last one ended.
        if (!(await loadFile(file.key).catch(() => undefined))) {
          await storeFile(file.key, await fetchFile(index));
        }
      }
    }
    const before = history.get(lineId);
    if (isKnown(before)) {
      return;
    }
    const order = before?.order ?? draftOrders.get(cause) ?? history.nextOrder();
    const keepsFiles = before && content.files?.length === 0;
    if (!keepsFiles) {
      dropFiles(before);
    }
    draftOrders.delete(cause);
    history.put(type === 'delete'
      ? { id: lineId, order, deleted: true, input: before?.input, keys: before?.keys }
      : { ...content, id: lineId, order, from: 'bot', drawing: id, files: keepsFiles ? before.files : content.files });
    showTyping(false);
  },

  hear(news) {
    drafts = news.drafts.map((draft) => {
      draftOrders.set(draft.cause, draftOrders.get(draft.cause) ?? history.nextOrder());
      return { ...draft, id: `draft ${draft.cause} ${draft.draft}`, from: 'draft', order: draftOrders.get(draft.cause) };
    });
    news.signals.forEach((signal) => signals[signal.type]?.(signal));
    if (setup.start.trim() && history.all().length === 0) {
      // Under a fixed id, so that two new tabs begin one chat.
      say(setup.start, 'start');
    }
    draw();
  },

  setOnline(online) {
    status = online ? 'online' : 'reconnecting';
    drawStatus();
    if (!online && drafts.length > 0) {
      drafts = [];
      draw();
    }
  },

  nextInput: () => history.all().find((line) => line.state === 'waiting'),

  settle(line, state) {
    if (history.get(line.id)?.state === 'waiting') {
      history.put({ ...line, state });
      draw();
    }
  },
};

const connection = new Connection(chat);
const greetAgain = () => connection.greet().catch(() => chat.setOnline(false));

$('composer').onsubmit = (event) => {
  event.preventDefault();
  if (setup && $('text').value.trim()) {
    say($('text').value.trim());
    $('text').value = '';
    drawMenu();
  }
  $('text').focus();
};
$('text').onkeydown = (key) => {
  if (key.key === 'Enter' && !key.shiftKey && !key.isComposing) {
    key.preventDefault();
    $('composer').requestSubmit();
  }
};
$('text').oninput = () => setup && drawMenu($('text').value);
$('commands').onclick = () => drawMenu($('menu').hidden ? '/' : '');
$('dismiss').onclick = () => {
  $('notice').hidden = true;
  $('text').focus();
};
$('language').onchange = () => {
  localStorage.setItem(LANGUAGE, $('language').value);
  greetAgain();
};

$('messages').onscroll = noteScroll;
$('messages').addEventListener('load', follow, true);
new ResizeObserver(follow).observe($('messages'));

addEventListener('storage', ({ key }) => {
  if (key === LANGUAGE) {
    greetAgain();
  } else if (history?.reread(key)) {
    draw();
  }
});
connection.run();
