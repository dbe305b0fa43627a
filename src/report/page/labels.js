// Puts each mark's label where it covers no other, and stays on its panel.

/** In CSS pixels: from an outline to its label, and between two labels. */
const LABEL_GAP = 3;

/**
 * @param {Rect} first
 * @param {Rect} second
 * @returns {boolean}
 */
function overlap([x, y, width, height], [otherX, otherY, otherWidth, otherHeight]) {
  return x < otherX + otherWidth && otherX < x + width && y < otherY + otherHeight && otherY < y + height;
}

/**
 * Beside the outline's top, or else the nearest free line above or below.
 * @param {Rect} outline
 * @param {HTMLElement} label
 * @param {HTMLElement} panel
 * @param {Rect[]} taken
 * @returns {Rect | null} Null if the panel is full.
 */
function freePlace([x, y, width], label, panel, taken) {
  const { offsetWidth, offsetHeight } = label;
  const rightmost = panel.clientWidth - offsetWidth;
  const lowest = panel.clientHeight - offsetHeight;
  const sides = [x + width + LABEL_GAP, x - offsetWidth - LABEL_GAP];
  const left = sides.find((side) => side >= 0 && side <= rightmost) ?? clamp(x, 0, rightmost);
  const top = clamp(y, 0, lowest);

  for (let distance = 0; distance <= lowest; distance += offsetHeight + LABEL_GAP) {
    for (const line of [top + distance, top - distance]) {
      /** @type {Rect} */
      const place = [left, line, offsetWidth, offsetHeight];
      if (line >= 0 && line <= lowest && !taken.some((other) => overlap(other, place))) {
        return place;
      }
    }
  }
  return null;
}

/**
 * @param {HTMLElement} layer It lies over the panel's canvas.
 * @param {Mark[]} marks
 * @param {PanelPainter} painter
 * @returns {void}
 */
function placeLabels(layer, marks, painter) {
  layer.replaceChildren();
  /** @type {Rect[]} */
  const taken = [];
  for (const mark of marks) {
    const outline = painter.onCanvas(mark.rect);
    if (!mark.label || !overlap(outline, [0, 0, painter.width, painter.height])) {
      continue;
    }

    const label = make("span", { className: "label" }, mark.label);
    label.style.background = mark.color;
    layer.append(label);
    const place = freePlace(outline, label, layer, taken);
    if (!place) {
      label.remove();
      continue;
    }
    taken.push(place);
    label.style.translate = `${Math.round(place[0])}px ${Math.round(place[1])}px`;
  }
}
