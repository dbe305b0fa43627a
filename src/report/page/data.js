// Loads a case's data, and unpacks the pictures of one moment at a time.

/** A case's data.js hands over its data in an event of this name. */
const DATA_EVENT = "rendercheck-data";

/**
 * The data is a script because a page that is opened from a file may not fetch one.
 * @param {string} name
 * @returns {Promise<CaseData | EarlierCaseData>}
 */
function loadData(name) {
  return new Promise((resolve, reject) => {
    /**
     * @param {Event} event
     * @returns {void}
     */
    function receive(event) {
      if (event instanceof CustomEvent && event.detail.name === name) {
        document.removeEventListener(DATA_EVENT, receive);
        resolve(event.detail);
      }
    }
    document.addEventListener(DATA_EVENT, receive);

    const script = make("script", { src: fileUrl(`${name}/data.js`) });
    script.onerror = reject;
    script.onload = () => script.remove();
    document.head.append(script);
  });
}

/**
 * A merge or a review may meet the data of an earlier release. That kept After alone of the other moments.
 * @param {CaseData | EarlierCaseData} data
 * @param {Evidence} evidence
 * @returns {CaseData}
 */
function inPresentForm(data, evidence) {
  if ("moments" in data) {
    return data;
  }

  /** @type {Packed[]} */
  const pictures = [];
  /** @type {(packed: Packed | null) => number | null} */
  const placeOf = (packed) => (packed ? pictures.push(packed) - 1 : null);

  /** @type {Moment[]} */
  const moments = data.stills.map(({ label, pass, picture }) => {
    return { label, pass, panels: [null, placeOf(picture), null], origins: ["", label, ""], verdict: "", failures: [] };
  });
  const { moment: label, panels: origins, verdict } = evidence;
  const place = moments.findIndex((moment) => moment.label === label);
  const opening = Math.max(0, place);
  const diagnosed = { label, panels: data.panels.map(placeOf), origins, verdict, failures: null };
  moments.splice(opening, place < 0 ? 0 : 1, diagnosed);

  return { ...data, pictures, moments, opening, left_out: "", found_elsewhere: [], draw_count: data.draws.length };
}

/** Unpacks pictures, and keeps those of the last moment, which the next may share. */
class PictureStore {
  /** @param {Packed[]} packed */
  constructor(packed) {
    this.packed = packed;
    /** @type {Map<number, Promise<Picture>>} */
    this.kept = new Map();
  }

  /**
   * @param {Moment} moment
   * @returns {Promise<(Picture | null)[]>} Equal pictures are one object.
   */
  picturesOf(moment) {
    const earlier = this.kept;
    this.kept = new Map();
    return Promise.all(
      moment.panels.map((place) => {
        if (place === null) {
          return null;
        }
        const picture = this.kept.get(place) ?? earlier.get(place) ?? unpack(this.packed[place]);
        this.kept.set(place, picture);
        return picture;
      }),
    );
  }
}
