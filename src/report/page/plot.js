// Where a sweep passes and fails, with the place of the moment that is shown.

/** How the results spell a cell in which some point fails. */
const FAILING_CELL = "#";

/**
 * @param {PlotAxis | undefined} axis
 * @param {string} className
 * @returns {HTMLElement}
 */
function axisLabels(axis, className) {
  const [name, first, last] = axis ?? [];
  return make("div", { className }, make("span", {}, first), make("b", {}, name), make("span", {}, last));
}

class SweepPlot {
  /** @param {Plot} plot */
  constructor({ axes, rows }) {
    /** @type {((cell: Cell) => void) | null} */
    this.onChosen = null;
    this.cells = rows.map((marks, row) => [...marks].map((mark, column) => this.makeCell(mark, [column, row])));

    const grid = make("div", { className: "cells" }, ...this.cells.flat());
    grid.style.gridTemplateColumns = `repeat(${rows[0].length}, 1fr)`;
    const down = axisLabels(rows.length > 1 ? axes[1] : undefined, "axis down");
    this.element = make("div", { id: "plot" }, down, grid, make("span"), axisLabels(axes[0], "axis"));
  }

  /**
   * @param {string} mark
   * @param {Cell} cell
   * @returns {HTMLElement}
   */
  makeCell(mark, cell) {
    const status = mark === FAILING_CELL ? "fail" : "pass";
    const title = status === "fail" ? "A point here fails" : "Every point here passes";
    return make("i", { className: status, title, onclick: () => this.onChosen?.(cell) });
  }

  /**
   * @param {Cell | null | undefined} cell
   * @returns {void}
   */
  mark(cell) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (cell) {
      const [column, row] = cell;
      this.cells[row][column].setAttribute("aria-current", "true");
    }
  }
}
