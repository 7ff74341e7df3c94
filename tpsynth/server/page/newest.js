// Keeps something on screen up to date with input that changes faster than the server answers.

import { Outage } from "./api.js";

const PATIENCE_MS = 200;
const RETRY_MS = 2000;

/**
 * Returns a function to call on every change. `ask(signal)` reads the input and fetches a reply.
 *
 * A change waits for the request under way, so pictures keep coming during a drag and no queue
 * builds up. It overtakes one that is slow. A reply is dropped once a newer one has been shown, and
 * an error once the input has changed again. After an outage it asks again by itself.
 */
export function followNewest({ ask, show, fail, busy = () => {} }) {
  const underWay = []; // Oldest first.
  let isWanted = false;
  let patience = null;
  let retry;

  async function send() {
    // Only the oldest goes on, or a server that is always slow would never get to show anything.
    for (const other of underWay.splice(1)) other.abort();
    const own = new AbortController();
    underWay.push(own);
    isWanted = false;
    clearTimeout(retry);
    clearTimeout(patience);
    patience = setTimeout(sendIfWanted, PATIENCE_MS);

    const [outcome] = await Promise.allSettled([ask(own.signal)]);
    if (!underWay.includes(own)) return;
    for (const older of underWay.splice(0, underWay.indexOf(own) + 1)) older.abort();
    if (outcome.status === "fulfilled") show(outcome.value);
    else if (!isWanted && !underWay.length) {
      fail(outcome.reason);
      if (outcome.reason instanceof Outage) retry = setTimeout(update, RETRY_MS);
    }
    if (!underWay.length) sendIfWanted();
    busy(underWay.length > 0);
  }

  function sendIfWanted() {
    clearTimeout(patience);
    patience = null;
    if (isWanted) send();
  }

  function update() {
    isWanted = true;
    busy(true);
    if (patience === null) send();
  }

  return update;
}
