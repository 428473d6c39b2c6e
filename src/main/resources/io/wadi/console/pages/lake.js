import { api } from '../api.js';
import { fill, h } from '../dom.js';
import { bytes, count, duration } from '../format.js';
import { MOST_SERIES, chart } from '../parts/chart.js';
import { editor } from '../parts/editor.js';
import { field, select } from '../parts/fields.js';
import { grid } from '../parts/grid.js';
import { icon } from '../parts/icons.js';
import { button, empty, heading, notice, panel, perform } from '../parts/widgets.js';

const MOST_BARS = 200;
const FEW_DATASETS = 10;
let lastSql = '';

export async function lakePage(place, signal) {
  const { name, datasets } = await api.get('lake');
  if (!name) {
    return h('.stack.roomy', heading('Lake'), h('.panel', empty('lake', 'This project has no lake', 'Set lake.root in application.properties to a folder or a storage address.')));
  }
  const results = h('.stack.roomy', h('.panel', empty('lake', 'Ask the lake', 'Choose a dataset, or read raw files with OPENROWSET. Queries here only read.')));
  const runButton = button('Run', run, { symbol: 'play', look: 'primary', failures: results, title: 'Ctrl+Enter' });
  const sql = editor('SQL', 'sql', lastSql || (datasets.length ? starter(datasets[0]) : ''), { keys: { Enter: () => runButton.click() }, onchange: () => (lastSql = sql.text()) });
  let shown = new AbortController();

  async function run() {
    const { table, more, seconds, warnings } = await api.post('lake/query', { sql: sql.text() });
    shown.abort();
    shown = new AbortController();
    const size = `${more ? 'the first ' : ''}${count(table.rows.length, 'row')} in ${duration(seconds)}`;
    fill(results,
      warnings.map((warning) => notice('warn', warning)),
      panel('Result', h('small', size), h('.pane', table.rows.length ? grid('Result', table) : empty('table', 'No rows'))),
      resultChart(table, AbortSignal.any([signal, shown.signal])));
  }

  function showRows(dataset) {
    sql.set(starter(dataset));
    runButton.click();
  }

  return h('.stack.roomy', heading('Lake', name),
    h('.with-list',
      panel('Datasets', null, datasets.length ? datasetList(datasets, showRows) : empty('folder', 'None yet', 'Curation turns raw files into datasets.')),
      h('.stack.roomy', panel('SQL', [h('small', 'T-SQL, as in Synapse'), runButton], h('.short', sql.element)), results)));
}

function starter({ schema, table, name }) {
  const quote = (part) => `[${part.replaceAll(']', ']]')}]`;
  return `SELECT TOP 100 *\nFROM ${(name === table ? [table] : [schema, table]).map(quote).join('.')}`;
}

function datasetList(datasets, showRows) {
  const items = datasets.map((one) => datasetItem(one, showRows));
  const find = ({ target }) => items.forEach((item, i) => (item.hidden = !datasets[i].name.toLowerCase().includes(target.value.trim().toLowerCase())));
  return [datasets.length > FEW_DATASETS && h('.padded', field('Find', 'find', { type: 'search', oninput: find })), h('.datasets', items)];
}

/** Columns are asked for only when they are looked at, since a view may have to read files for that. */
function datasetItem(dataset, showRows) {
  const list = h('ul');
  async function load() {
    const columns = await api.get(`lake/columns?${new URLSearchParams({ schema: dataset.schema, table: dataset.table })}`);
    fill(list, columns.map(({ name, type }) => h('li', h('span.clip', { title: name }, name), h('small.clip', { title: type }, type.toLowerCase().replace(' with time zone', 'tz')))));
  }
  return h('details.dataset', { ontoggle: ({ target }) => target.open && perform(list, load) },
    h('summary', icon(dataset.view ? 'query' : 'table'), h('', h('strong.clip', dataset.name), h('small', dataset.view ? 'View' : bytes(dataset.bytes)))),
    list,
    button('Show rows', () => showRows(dataset)));
}

/** Draws the numeric columns over one other, at first a time or text, best one that tells the rows apart. */
function resultChart({ columns, rows }, signal) {
  if (rows.length < 2 || columns.length < 2 || !columns.some(({ numeric }) => numeric)) return null;
  const places = columns.map((_, i) => i);
  const body = h('');
  const labels = places.filter((i) => !columns[i].numeric);
  const isDistinct = (i) => new Set(rows.map((row) => row[i])).size === rows.length;
  const first = labels.find(isDistinct) ?? labels.find((i) => columns[i].time) ?? labels[0] ?? 0;
  const numbers = places.filter((i) => columns[i].numeric);
  const across = select('Across', 'x', places.map((i) => [i, columns[i].name]), { value: first, onchange: draw });
  const values = select('Values', 'y', [['all', 'All numbers'], ...numbers.map((i) => [i, columns[i].name])], { onchange: draw });

  function draw() {
    const x = Number(across.control.value);
    const ys = values.control.value === 'all' ? numbers.filter((i) => i !== x).slice(0, MOST_SERIES) : [Number(values.control.value)];
    const { name, time, numeric } = columns[x];
    const bars = !time && !numeric;
    const position = (row) => (time ? Date.parse(row[x]?.replace(/ ([\d:.]+).*/, 'T$1Z')) / 1000 : Number(row[x] ?? NaN));
    const drawn = bars ? rows.slice(0, MOST_BARS) : rows.filter((row) => Number.isFinite(position(row))).sort((a, b) => position(a) - position(b));
    const finite = (text) => (Number.isFinite(Number(text ?? NaN)) ? Number(text) : null);
    const plot = chart(ys.map((i) => columns[i].name), signal, { xName: name, time, labels: bars && drawn.map((row) => row[x] ?? 'NULL') });
    fill(body, plot.element, drawn.length < rows.length && h('.padded', notice('info', `${drawn.length} of the ${count(rows.length, 'row')} are drawn.`)));
    plot.draw([drawn.map((row, i) => (bars ? i : position(row))), ...ys.map((i) => drawn.map((row) => finite(row[i])))]);
  }
  draw();
  return panel('Chart', h('.row.inline', across, values), body);
}
