import { api, path } from '../api.js';
import { fill, h } from '../dom.js';
import { poll } from '../live.js';
import { databaseForm, inputForm, tableForm } from '../parts/connections.js';
import { field, select, valuesOf } from '../parts/fields.js';
import { button, perform, toast } from '../parts/widgets.js';
import { step } from './new-job.js';
import { FORMATS } from './sample.js';

const COMPRESSIONS = [['none', 'None'], ['gzip', 'GZip'], ['deflate', 'Deflate']];

export async function settingsTab(id) {
  const element = h('');
  const draw = async () => fill(element, form(id, await api.get(path`jobs/${id}/settings`), draw));
  return draw();
}

function form(id, now, redraw) {
  const input = replaceable(now.input, 'Change input', () => inputForm(() => id));
  const database = replaceable(now.database, 'Change database', databaseForm);
  const encoding = h('.columns',
    select('Format', 'format', FORMATS, { value: now.format }),
    select('Compression', 'compression', COMPRESSIONS, { value: now.compression }),
    field('CSV delimiter', 'delimiter', { value: now.delimiter, placeholder: 'Detect' }));
  const tables = now.tables.map(tableForm);
  const failures = h('', { role: 'alert' });
  const submit = h('button.button.primary', 'Save');

  async function save() {
    await api.put(path`jobs/${id}/settings`, {
      version: now.version,
      input: input.read(),
      database: database.read(),
      ...valuesOf(encoding),
      tables: tables.map(({ read }) => read()),
    });
    await Promise.all([poll(), redraw()]);
    toast('good', 'Saved, and in effect.');
  }

  return h('form.stack.roomy.narrow', { onsubmit: (event) => (event.preventDefault(), perform(submit, save, failures)) },
    step('Input', 'To read another source, stop the job, and start it from a new position.', input.element, encoding),
    step('Database', 'The position is stored here, so in another database the job starts afresh.', database.element),
    tables.map(({ element }, i) => step('Table', ['Takes the rows ', h('code', `INTO ${now.tables[i].output}`), '.'], element)),
    h('.stack.pinned', failures, h('.row.end', submit)));
}

/** A connection is kept or replaced as a whole, so that a stored secret never goes to another host. */
function replaceable(description, verb, build) {
  let replacement = null;
  const element = h('.stack');
  const kept = () => fill(element, h('.row.apart', h('code', description), button(verb, change)));
  function change() {
    replacement = build();
    fill(element, h('.row.apart', h('code.muted', description), button('Keep it', keep)), replacement.element);
    element.querySelector('input').focus();
  }
  function keep() {
    replacement = null;
    kept().querySelector('button').focus();
  }
  return { element: kept(), read: () => replacement?.read() };
}
