import { api, path } from '../api.js';
import { fill, h } from '../dom.js';
import { count, moment, whole } from '../format.js';
import { select } from '../parts/fields.js';
import { button, dialog, empty, notice, panel, perform, toast } from '../parts/widgets.js';

const STAGES = {
  decode: 'It could not be read as an event. Correct the payload, and replay it.',
  time: 'It has no usable time, or came too late for its window. A replay reopens no window.',
  query: 'An expression failed on it. Correct the payload, or mend the query and replay it.',
  table: 'The table refused its row. Correct the payload, or mend the table and replay it.',
};

export async function lettersTab(id) {
  const element = h('.stack.roomy');
  const address = path`jobs/${id}/letters`;
  // Pages go by the id of the letter before them, which is as quick on the last page as on the first.
  let starts = [''];
  let name = '';
  const asked = () => `name=${encodeURIComponent(name)}`;

  async function load(focus) {
    const page = await api.get(`${address}?${asked()}&from=${starts.at(-1)}`);
    if (!page.letters.length && starts.length > 1) {
      starts.pop();
      return load(focus);
    }
    name = page.name;
    fill(element, page.letters.length ? lettersView(page) : panel('Dead letters', tools(page), noLetters()));
    if (focus) (element.querySelector('.letter') ?? element.querySelector('button')).focus();
    return element;
  }

  function tools({ names, letters }) {
    const choose = ({ target }) => perform(target, () => ((name = target.value), (starts = ['']), load(true)));
    return [
      names.length > 1 && h('.inline', select('Position', 'name', names.map((one) => [one, one]), { value: name, onchange: choose })),
      button('Refresh', () => load(true), { symbol: 'refresh' }),
      letters.length > 0 && button('Replay all', replayAll, { symbol: 'play' }),
    ];
  }

  function replayAll() {
    dialog('Replay all dead letters?', h('p', 'Each goes through the job again. What now succeeds is written once; the rest stay here.'), 'Replay them', async () => {
      const { replayed, remaining } = await api.post(`${address}/replay?${asked()}`);
      toast(remaining ? 'warn' : 'good', `${whole(replayed)} replayed, ${whole(remaining)} still set aside.`);
      starts = [''];
      await load();
    });
  }

  function lettersView(page) {
    const detail = h('.panel.letter-detail');
    const items = page.letters.map((letter) =>
      h('button.letter', { type: 'button', onclick: ({ currentTarget }) => perform(currentTarget, () => open(letter)) },
        h('span.row', h('span.tag', letter.stage), h('small.clip', letter.position), h('small.nowrap', moment(letter.at))),
        h('span.reason', letter.reason)));
    async function open(letter) {
      // One stop for Tab; the arrow keys move within the list.
      items.forEach((item, i) => Object.assign(item, page.letters[i] === letter ? { ariaCurrent: 'true', tabIndex: 0 } : { ariaCurrent: null, tabIndex: -1 }));
      const letterAddress = `${address}/${letter.id}`;
      const content = await api.get(`${letterAddress}?${asked()}`);
      if (items[page.letters.indexOf(letter)].ariaCurrent) {
        fill(detail, letterForm(content, `${letterAddress}/replay?${asked()}`, () => load(true)));
      }
    }
    perform(items[0], () => open(page.letters[0]));
    const turn = (label, move) => button(label, () => (move(), load(true)));
    return h('.letters',
      panel(page.more ? `${whole(page.waiting)} or more dead letters` : count(page.waiting, 'dead letter'), tools(page),
        h('.letter-list', { onkeydown: moveByArrows }, items),
        h('footer', h('small', `Page ${starts.length}, newest first`),
          h('.row', starts.length > 1 && turn('Newer', () => starts.pop()), page.next && turn('Older', () => starts.push(page.next))))),
      detail);
  }

  return load();
}

function noLetters() {
  return empty('letter', 'No dead letters', 'A record that cannot be read, computed or written is set aside here with its reason, and the job goes on.');
}

function moveByArrows(event) {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (next) {
    event.preventDefault();
    next.focus();
    next.click();
  }
}

function letterForm({ line, ...content }, address, onreplayed) {
  const letter = { ...line, ...content };
  const reason = h('', { role: 'status' }, notice('warn', h('p.message', letter.reason)));
  const payload = h('textarea.code', { spellcheck: 'false', rows: 10, readonly: !letter.whole }, letter.payload);
  // A text area changes line ends, so only what was really edited is sent.
  let stored = payload.value;
  async function replay() {
    const correction = payload.value === stored ? {} : { payload: payload.value, base64: letter.base64 };
    const { replayed, reason: why } = await api.post(address, correction);
    stored = payload.value;
    if (!replayed) throw new Error(`Still set aside: ${why}`);
    toast('good', 'Replayed.');
    await onreplayed();
  }
  const label = `Payload${letter.base64 ? ', in Base64 since it is not text' : ''}${letter.whole ? '' : ' (its beginning; it is too long to edit here)'}`;
  return [
    h('header', h('.row', h('h2', `Letter ${letter.id}`), h('small', letter.position, letter.output && ` · for ${letter.output}`))),
    h('.padded.stack', reason, h('label.field', h('span', label), payload, h('small', STAGES[letter.stage])),
      h('.row.end', button('Replay', replay, { symbol: 'play', look: 'primary', failures: reason }))),
  ];
}
