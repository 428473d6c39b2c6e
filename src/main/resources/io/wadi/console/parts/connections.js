// The forms for an input, a database and a table, which New job and Settings share.
// Each gives its element, and a function that reads it as the API takes it.
import { api } from '../api.js';
import { fill, h } from '../dom.js';
import { count } from '../format.js';
import { azureCommands } from './azure.js';
import { cards, field, isValid, secret, select, valuesOf } from './fields.js';
import { button, notice } from './widgets.js';

const HOST = '[\\w.:\\[\\]\\\\\\-]+';
const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'];
const INDEXES = [['none', 'None'], ['clustered', 'Clustered'], ['nonclustered', 'Nonclustered'], ['columnstore', 'Clustered columnstore']];

export function inputForm(jobName) {
  const hub = (kind, placeholder, hint) => {
    const group = field('Consumer group', 'consumerGroup', { value: '$Default', required: true, hint: "Give each job its own" });
    return [
      h('.columns.lopsided', secret('Connection string', 'address', { required: true, placeholder, hint }), group),
      azureCommands(kind, jobName, group.control),
    ];
  };
  const element = h('.stack', cards('Kind of input', 'inputKind', [
    { value: 'eventhub', label: 'Event Hub', hint: 'By key or Entra ID',
      fields: hub('eventhub', 'Endpoint=sb://…;EntityPath=…', 'Or sb://NAMESPACE.servicebus.windows.net/HUB, to log in with Entra ID') },
    { value: 'iothub', label: 'IoT Hub', hint: 'Its built-in endpoint',
      fields: hub('iothub', 'Endpoint=sb://…;EntityPath=…', 'The Event Hub-compatible endpoint, under Built-in endpoints in the portal') },
    { value: 'kafka', label: 'Kafka', hint: 'A topic on any broker', fields: kafkaFields() },
    { value: 'files', label: 'Files', hint: 'JSON, CSV or Avro',
      fields: [field('File or folder', 'address', { required: true, hint: "From the project's folder" })] },
    { value: 'simulated', label: 'Simulated', hint: 'To try things out',
      fields: [field('Devices', 'address', { required: true, value: 'simulated:devices=20&rate=50', hint: 'The rate counts events a second' })] },
  ]));
  function read() {
    const values = valuesOf(element);
    return values.inputKind === 'kafka' ? { address: kafkaAddress(values), consumerGroup: values.consumerGroup } : values;
  }
  element.append(validation('Test input', element, async () => {
    const { origin, found, events } = await api.post('validate/input', read());
    return `Reached ${origin}. ${events ? `Its events are ${found}.` : 'It has no readable events yet.'}`;
  }));
  return { element, read };
}

function kafkaFields() {
  return [
    h('.columns.lopsided',
      field('Brokers', 'brokers', { required: true, placeholder: 'host:9092, other:9092', pattern: `${HOST}:\\d+( *, *${HOST}:\\d+)*`, title: 'Host names with their ports, separated by commas' }),
      field('Topic', 'topic', { required: true, pattern: '[\\w.\\-]+', title: 'Letters, digits, ., - and _' })),
    h('.columns',
      field('Kafka user', 'user', { placeholder: 'Optional', hint: 'A login is sent over TLS' }),
      secret('Kafka password', 'password'),
      select('Mechanism', 'mechanism', MECHANISMS.map((name) => [name, name]))),
    h('.columns.lopsided',
      field('Client properties', 'properties', { placeholder: 'security.protocol=SSL&ssl.truststore.location=…', hint: "Any setting of Kafka's consumer, joined by &" }),
      field('Group prefix', 'consumerGroup', { placeholder: 'wadi', hint: 'Only for a writer per partition' })),
  ];
}

function kafkaAddress({ brokers, topic, user, password, mechanism, properties }) {
  const login = user || password ? Object.entries({ user, password, 'sasl.mechanism': mechanism }) : [];
  const query = [...login.map(([name, value]) => `${name}=${encodeURIComponent(value)}`), properties].filter(Boolean).join('&');
  return `kafka://${brokers.replaceAll(' ', '')}/${topic}${query && `?${query}`}`;
}

/** The listener gets the names of the tables, once the login is validated. */
export function databaseForm(ontables) {
  const login = () => h('.columns',
    select('Authentication', 'authentication', [['password', 'User and password'], ['entra', 'Entra ID']]),
    field('User', 'user'),
    secret('Password', 'password'));
  const server = (placeholder) => [
    h('.columns.lopsided',
      field('Server', 'server', { required: true, placeholder, pattern: HOST, title: 'A host name, and perhaps a port' }),
      field('Database', 'database', { required: true })),
    login(),
  ];
  const element = h('.stack', cards('Kind of database', 'databaseKind', [
    { value: 'sqlserver', label: 'Azure SQL', hint: 'Or SQL Server', fields: server('name.database.windows.net') },
    { value: 'postgresql', label: 'PostgreSQL', hint: 'Version 12 or later', fields: server('host:5432') },
    { value: 'url', label: 'JDBC URL', hint: 'With any options', fields: [secret('URL', 'url', { required: true, placeholder: 'jdbc:…' }), login()] },
    { value: 'embedded', label: 'Embedded', hint: 'To try things out' },
  ]));
  function read() {
    const { databaseKind, server: host, database = '', url, ...rest } = valuesOf(element);
    const urls = {
      sqlserver: `jdbc:sqlserver://${host};databaseName=${/^[\w-]+$/.test(database) ? database : `{${database.replaceAll('}', '}}')}}`}`,
      postgresql: `jdbc:postgresql://${host}/${encodeURIComponent(database)}`,
      embedded: 'jdbc:h2:{{wadi.dir}}/data/wadi;AUTO_SERVER=TRUE',
      url,
    };
    return { ...rest, url: urls[databaseKind] };
  }
  element.append(validation('Validate', element, async () => {
    const { name, tables } = await api.post('validate/database', read());
    ontables?.(tables);
    return `Logged in to ${name}, which has ${count(tables.length, 'table')}.`;
  }));
  return { element, read };
}

export function tableForm({ output, table, create = true, index = 'none', indexColumns, key } = {}) {
  const known = h('datalist', { id: `tables-${output ?? ''}` });
  const name = (attributes) => field('Table', 'table', { required: true, value: table, ...attributes });
  const upsert = () => field('Key', 'key', { value: key, placeholder: 'Optional', hint: 'Columns by which a row replaces an earlier one' });
  const element = h('.stack', known, cards('Kind of table', `create-${output ?? ''}`, [
    { value: 'new', label: table ? "Wadi's table" : 'New table', hint: 'Made by Wadi, with columns that follow the query', fields: [
      h('.columns', name({ placeholder: 'Readings' }), upsert()),
      h('.columns', select('Index', 'index', INDEXES, { value: index }),
        field('Index columns', 'indexColumns', { value: indexColumns, placeholder: 'deviceId, ts', hint: 'For a clustered or nonclustered index' })),
    ] },
    { value: 'existing', label: 'Existing table', hint: 'Yours; Wadi never alters it',
      fields: [h('.columns', name({ list: known.id }), upsert())] },
  ], create ? 'new' : 'existing'));
  return {
    element,
    suggest: (tables) => fill(known, tables.map((value) => h('option', { value }))),
    read: () => ({ ...valuesOf(element), output, create: element.querySelector(':checked[type=radio]').value === 'new' }),
  };
}

/** A button with its verdict, which is withdrawn as soon as the form changes. */
function validation(label, form, check) {
  const verdict = h('', { role: 'status' });
  form.addEventListener('input', () => fill(verdict));
  const run = async () => isValid(form) && fill(verdict, notice('good', await check()));
  return h('.validation', button(label, run, { failures: verdict, symbol: 'check' }), verdict);
}
