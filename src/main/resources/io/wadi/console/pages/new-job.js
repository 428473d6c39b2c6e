import { api } from '../api.js';
import { h } from '../dom.js';
import { poll } from '../live.js';
import { databaseForm, inputForm, tableForm } from '../parts/connections.js';
import { field } from '../parts/fields.js';
import { jobLink } from '../parts/job.js';
import { heading, perform } from '../parts/widgets.js';

export function newJobPage() {
  const name = field('Name', 'name', { required: true, autofocus: true, placeholder: 'pump-readings', pattern: '[A-Za-z][\\w\\-]{0,59}', hint: 'Letters, digits, - and _' });
  const alias = field('Input alias', 'alias', { required: true, value: 'input', pattern: '[A-Za-z][\\w\\-]{0,59}', hint: 'The name that the query reads FROM' });
  const input = inputForm(() => name.control.value);
  const table = tableForm();
  const database = databaseForm(table.suggest);
  const failures = h('', { role: 'alert' });
  const submit = h('button.button.primary', 'Create job');

  async function create() {
    const id = name.control.value;
    await api.post('jobs', { name: id, alias: alias.control.value, input: input.read(), database: database.read(), table: table.read() });
    await poll();
    location.hash = `${jobLink(id)}/query`;
  }

  return h('form.stack.roomy.narrow', { onsubmit: (event) => (event.preventDefault(), perform(submit, create, failures)) },
    heading('New job', 'From a hub, a topic or files to a table. You write and test the query next; nothing runs until you start it.'),
    step('Job', 'Becomes a route and a query in routes/, for you to review and commit.', h('.columns', name, alias)),
    step('Input', 'Keys and passwords go to secrets.properties, and are never shown again.', input.element),
    step('Database', "Takes the rows, the dead letters and the job's position, in one transaction.", database.element),
    step('Table', 'Gets the results of the query.', table.element),
    failures,
    h('.row.end', submit));
}

export function step(title, text, ...content) {
  return h('section.panel.step', h('', h('h2', title), h('p.muted', text)), h('.stack', content));
}
