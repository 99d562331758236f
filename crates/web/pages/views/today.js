// The daily session: new games, the inbox, due cards and one new line.

import { get, post } from '../lib/api.js';
import { emptyState, explain, fill, h, linkButton, loading } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { askInbox, challengeCard, surpriseCard } from '../lib/inbox.js';
import { Session } from '../lib/session.js';
import { currentStatus } from '../lib/status.js';

const MINUTES = 20;
/** In milliseconds. */
const SYNC_INTERVAL = 600_000;
let syncedAt = -Infinity;

/** @param {Visit} visit */
export default async function today({ root, signal }) {
  const status = await currentStatus();
  if (status.games + status.positions === 0) {
    return fill(root, emptyState('Nothing to practise yet', 'Bring in your games, and each day’s session is made from them.', linkButton('Import games', '#/start', 'primary')));
  }
  const [news, place] = [h('p', { class: 'muted' }), h('div', { class: 'stack' })];
  fill(root, h('div', { class: 'row as-stage' }, h('h1', {}, 'Today'), news), place);
  let fetched = '';
  if (status.online.length > 0 && Date.now() - syncedAt > SYNC_INTERVAL) {
    fill(place, loading(`Fetching the new games of ${status.online.join(' and ')}`));
    syncedAt = Date.now();
    // Practice needs no network.
    fetched = await post('/api/sync', {}, signal).then(({ imported }) => `${count(imported, 'new game')}. `, (error) => `${explain(error)} `);
  }

  const inbox = await get('/api/inbox', undefined, signal);
  fill(news, fetched, inbox.questions.length > 0 && `${count(inbox.questions.length, 'question')} first, and then your cards.`);
  await askInbox(place, inbox.questions, signal);

  fill(place, loading('Choosing your cards'));
  const going = inbox.questions.length === 0 ? await get('/api/drill', undefined, signal) : null;
  const state = going?.kind === 'today' && going.asked ? going : await post('/api/drill', { kind: 'today', minutes: MINUTES }, signal);
  const { surprises, challenges } = await get('/api/inbox', undefined, signal);
  fill(news, fetched, `${count(state.plan.due, 'card')} due and ${state.plan.new} new, in at most ${MINUTES} minutes.`);
  new Session(place, state, signal, h('div', { class: 'row' }, linkButton('Play a game', '#/play', 'primary'), linkButton('Drill more', '#/drill'), linkButton('See your progress', '#/journey')));
  root.append(h('div', { class: 'columns as-stage' }, surpriseCard(surprises), challengeCard(challenges)));
}
