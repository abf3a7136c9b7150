// The links that the host sends to guests.

import { fill, hasChanged, make, part } from "../dom.js";
import { nameOfSeat, onChange } from "../table.js";

const card = part("links");

onChange((view) => {
  const { guestsUrl, links } = view.state;
  card.hidden = !guestsUrl || links.length === 0;
  if (!hasChanged(card, links)) return;
  const row = (/** @type {(typeof links)[number]} */ { seat, key }) => {
    const box = make("input", {
      readOnly: true,
      value: `${guestsUrl}#game/${encodeURI(key)}`,
      onfocus: () => box.select(),
    });
    return make("label", { className: "row" }, `Link for ${seat === null ? "watchers" : nameOfSeat(view, seat)}`, box);
  };
  fill(card, links.map(row));
});
