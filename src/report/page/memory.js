// What lasts from page to page.

/** @type {PageMemory} */
const memory = {
  viewer: { mode: "triptych", channel: "rgba", marks: true, amounts: { swipe: 0.5, onion: 0.5, difference: 0.5 } },
  filter: { text: "", status: null },
  overviewScroll: 0,
};
