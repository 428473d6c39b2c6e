// The pieces that describe a job, on the overview and on its own page.
import { api, path } from '../api.js';
import { h } from '../dom.js';
import { clock, compact, duration, moment, place, relative, whole } from '../format.js';
import { poll } from '../live.js';
import { icon } from './icons.js';
import { startDialog } from './start.js';
import { button, explained, notice, toast } from './widgets.js';

const STATES = {
  running: ['good', 'Running'],
  starting: ['info', 'Starting'],
  scheduled: ['good', 'Scheduled'],
  standby: ['info', 'Standing by'],
  finished: ['idle', 'Finished'],
  stopped: ['idle', 'Stopped'],
  off: ['idle', 'Off'],
  outage: ['warn', 'Waiting out an outage'],
  fault: ['bad', 'Needs attention'],
};

export const KINDS = { stream: 'Stream', landing: 'Lake landing', curation: 'Lake curation', export: 'Export', route: 'Camel route' };

export const jobLink = (id) => path`#/jobs/${id}`;
export const isScheduled = (job) => job.schedule !== null;

export function stateOf(job) {
  const [tone, label] = STATES[job.state];
  return { tone, label };
}

export function badge(job) {
  const { tone, label } = stateOf(job);
  return h(`span.badge.${tone}`, h(`span.dot.${tone}`), label);
}

export function controls(job) {
  const send = (verb, done) => async () => {
    await api.post(path`jobs/${job.id}/${verb}`);
    await poll();
    toast('good', `${job.id} ${done}`);
  };
  if (job.state === 'off') {
    return h('small', 'The precondition in its route is false');
  }
  if (job.state === 'stopped') {
    const start = job.kind === 'stream' ? () => startDialog(job.id) : send('start', 'has started.');
    return button('Start', start, { symbol: 'play', look: 'primary' });
  }
  return [
    isScheduled(job) && button('Run now', send('run', 'is running.'), { symbol: 'play' }),
    button('Stop', send('stop', 'is stopped, and stays so after a restart.'), { symbol: 'stop' }),
  ];
}

/** Landing counts messages only when it closes a file, so its rate is taken over all that is known. */
export function rateOf({ kind, history }, what) {
  const points = kind === 'landing' ? history : history.slice(-3);
  const rate = points.reduce((sum, point) => sum + point[what], 0) / Math.max(points.length, 1);
  return rate < 10 ? rate : Math.round(rate);
}

/** Where the data comes from, what is done to it and where it goes, with the counts between them. */
export function flow(job) {
  const node = ({ symbol, name, detail }) =>
    h('.node', { title: `${name}\n${detail}` }, icon(symbol), h('', h('strong.clip', name), h('small.clip', place(detail))));
  const totals = job.progress?.counts ?? { written: job.schedule.rows };
  const pipe = (what) =>
    h(job.state === 'running' && (job.kind !== 'stream' || rateOf(job, what) > 0) ? '.pipe.flowing' : '.pipe',
      h('span', totals[what] !== undefined && [h('strong', whole(totals[what])), ` ${what}`]),
      h('i'),
      h('small', job.state === 'running' && job.history.length > 0 && `${compact(rateOf(job, what))} a second`));
  const { from, step, to } = job.flow;
  return h('.flow', h('.nodes', from.map(node)), pipe('read'), h('.nodes', node(step)), pipe('written'), h('.nodes', to.map(node)));
}

export function figures(job) {
  const figure = (label, value, title) => h('', { title }, h('dt', label), h('dd', value));
  if (isScheduled(job)) {
    const { runs: [lastRun], next: nextRun } = job.schedule;
    return h('dl.figures',
      figure('Last run', lastRun ? relative(lastRun.at) : 'not yet', lastRun && `${moment(lastRun.at)} UTC`),
      figure('Took', duration(lastRun?.seconds)),
      figure('Next run', relative(nextRun), nextRun && `${moment(nextRun)} UTC`),
      lastRun && h('.wide', h('dt', 'Result'), h('dd', lastRun.summary)));
  }
  const { counts, backlog, delay, watermark } = job.progress;
  const letters = counts.deadLettered;
  return h('dl.figures',
    figure('Backlog', whole(backlog), 'Events that wait in the source'),
    figure('Delay', duration(delay), 'How far the job is behind its source'),
    job.kind === 'stream' && [
      figure('Watermark', clock(watermark), watermark && `Results are complete up to ${moment(watermark)} UTC`),
      figure('Filtered', whole(counts.filtered), 'Events that the query sent nowhere'),
      counts.dropped > 0 && figure('Dropped', whole(counts.dropped), 'Discarded by a drop or skip policy'),
      figure('New dead letters', letters > 0 ? h('a.warn', { href: `${jobLink(job.id)}/letters` }, whole(letters)) : whole(letters), 'Set aside since the job was started; its Dead letters page has all that wait'),
    ]);
}

/** What holds the job up, and what it does about that. */
export function trouble(job) {
  const outage = job.state === 'outage';
  return job.error && notice(outage ? 'warn' : 'bad', explained(job.error),
    h('small', outage ? 'Wadi keeps trying, and goes on from where it was.' : 'Wadi holds its position, and goes on once this is mended.'));
}
