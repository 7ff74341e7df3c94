// Asks what is served, and keeps the address and the studio that it names in step.

import { request } from "./api.js";
import { startFaces } from "./faces.js";
import { followNewest } from "./newest.js";
import { startPeople } from "./people.js";

const STUDIOS = [
  { name: "faces", signature: "text_to_face", start: startFaces },
  { name: "people", signature: "text_to_pose_to_image", start: startPeople },
];
const ADDRESS_MS = 150; // Browsers refuse a page that rewrites its address much more often.

function start(server) {
  const tabs = STUDIOS.map((tab) => ({
    ...tab,
    models: Object.keys(server.models).filter((name) =>
      server.models[name].signatures.includes(tab.signature),
    ),
    section: document.querySelector(`[data-studio=${tab.name}]`),
    link: document.querySelector(`nav [href="#${tab.name}"]`),
  })).filter((tab) => tab.models.length);
  let chosen, pending;

  /** A fragment is a studio's name and then its state: #faces?text=A+man&seed=3. */
  function open(address) {
    const [, name, state] = /^#?([^?]*)\??(.*)/.exec(new URL(address).hash);
    chosen = tabs.find((tab) => tab.name === name) ?? tabs[0];
    for (const tab of tabs) {
      tab.link.hidden = false;
      tab.link.ariaCurrent = tab === chosen ? "page" : null;
      tab.section.hidden = tab !== chosen;
    }
    chosen.studio ??= chosen.start(chosen.section, chosen.models, server);
    if (state !== chosen.studio.state) chosen.studio.restore(state);
  }

  for (const tab of tabs) {
    tab.section.addEventListener("outage", meetServer);
    tab.section.addEventListener("statechange", () => {
      tab.link.hash = `${tab.name}?${tab.studio.state}`;
      pending ??= setTimeout(() => {
        pending = null;
        history.replaceState(null, "", chosen.link.hash);
      }, ADDRESS_MS);
    });
  }
  addEventListener("hashchange", ({ newURL }) => open(newURL));
  open(location.href);
  // On a phone, the keyboard would cover the first pictures.
  if (matchMedia("(pointer: fine)").matches) chosen.studio.prompt.focus();
}

let server;
const unavailable = document.querySelector("#unavailable");
const meetServer = followNewest({
  ask: (signal) => request("playground/server", { signal }),
  show(found) {
    unavailable.textContent = "";
    if (!server) start((server = found));
    // It came back with other models. The address keeps what the user has made.
    else if (JSON.stringify(found.models) !== JSON.stringify(server.models)) location.reload();
    else Object.assign(server, found);
  },
  fail(error) {
    if (!server) unavailable.textContent = error.message;
  },
});

// The browser would leave the page to show a file that is dropped on it.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

meetServer();
