// Lets a report's tables be searched and sorted, and keeps each row within the screen.

const SEARCHED_FROM = 6;
const SCALES = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };
const PREFIXES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 };
const collator = new Intl.Collator("en", { numeric: true });

/** What a cell says, as a number: the new side of "844 → 859 µs", or the ratio of "30% faster". NaN if it has none. */
function figureOf(text) {
  const last = text.split(" (")[0].split("→").at(-1).trim();
  if (/^(no change|within )/.test(last)) return 1;
  const [, digits, sign, unit] = /^[+<]?(-?[\d.]+)([%×]?) ?(\S*)/.exec(last) ?? [];
  const size = Number(digits);
  if (/^(slower|larger|higher|worse)$/.test(unit)) return sign === "%" ? 1 + size / 100 : size;
  if (/^(faster|smaller|lower|better)$/.test(unit)) return sign === "%" ? 1 - size / 100 : 1 / size;
  return size * (SCALES[unit] ?? (/\/s/.test(unit) ? PREFIXES[unit[0]] : 1) ?? 1);
}

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

class Records {
  #search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search this table" });
  #more = make("button", { type: "button" });
  #count = make("span", { className: "muted", role: "status" });
  #showsAll = false;

  constructor(table) {
    this.table = table;
    this.headings = [...table.tHead.rows[0].cells];
    this.rows = [...table.tBodies[0].rows];
    this.rows.forEach((row) =>
      [...row.cells].forEach((cell, nth) => (cell.dataset.label = this.headings[nth].textContent)),
    );
    if (this.rows.length > 1) this.headings.forEach((heading, nth) => this.#offerSorting(heading, nth));
    if (this.rows.length >= SEARCHED_FROM || table.querySelector(".rest")) this.#offerSearch();
    this.#show();
    let width;
    new ResizeObserver(() => {
      if (width === table.parentElement.clientWidth) return;
      width = table.parentElement.clientWidth;
      requestAnimationFrame(() => this.#fit());
    }).observe(table.parentElement);
  }

  #offerSearch() {
    const tools = make("div", { className: "tools" });
    tools.append(this.#search, this.#more, this.#count);
    this.table.parentElement.before(tools);
    this.#more.textContent = `Show all ${this.rows.length}`;
    this.#search.oninput = () => this.#show();
    this.#more.onclick = () => {
      this.#showsAll = true;
      this.#show();
    };
  }

  #offerSorting(heading, column) {
    if (!heading.textContent || heading.matches(".sketch, .picture")) return;
    const button = make("button", { type: "button", textContent: heading.textContent });
    heading.replaceChildren(button);
    button.onclick = () => {
      const keyed = this.rows.map((row) => {
        const text = row.cells[column].textContent;
        return { row, text, figure: heading.matches(".name") ? NaN : figureOf(text) };
      });
      const hasFigures = keyed.some(({ figure }) => !Number.isNaN(figure));
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : hasFigures;
      keyed.sort(
        (one, other) =>
          Number.isNaN(one.figure) - Number.isNaN(other.figure) ||
          (descending ? -1 : 1) * (one.figure - other.figure || collator.compare(one.text, other.text)),
      );
      this.headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = descending ? "descending" : "ascending";
      keyed.forEach(({ row }) => this.table.tBodies[0].append(row));
      // The top rows of one order are not those of another.
      this.#showsAll = true;
      this.#show();
    };
  }

  #show() {
    const words = this.#search.value.toLowerCase().match(/\S+/g) ?? [];
    for (const row of this.rows) {
      row.hidden = words.length
        ? !words.every((word) => row.textContent.toLowerCase().includes(word))
        : !this.#showsAll && row.matches(".rest");
    }
    const shown = this.rows.filter((row) => !row.hidden).length;
    this.#more.hidden = words.length > 0 || shown === this.rows.length;
    this.#count.textContent =
      words.length && !shown ? "Nothing matches." : shown < this.rows.length ? `${shown} of ${this.rows.length}` : "";
    this.table.hidden = shown === 0;
    this.table.classList.add("ready");
    this.#fit();
  }

  /** A table that is too wide is set tighter, and failing that has each row as a block of its own. */
  #fit() {
    const frame = this.table.parentElement;
    this.table.classList.remove("tight", "stacked");
    if (frame.scrollWidth > frame.clientWidth) this.table.classList.add("tight");
    if (frame.scrollWidth > frame.clientWidth) this.table.classList.replace("tight", "stacked");
  }
}

document.querySelectorAll("table.records").forEach((table) => new Records(table));
