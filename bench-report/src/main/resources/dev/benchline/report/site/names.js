// Naming and choosing series.
/* exported Names */
"use strict";

class Names {
  static PARTS = ["metric", "backend", "variant", "machine"];

  /** Stands in an address for a part that is empty, since nothing at all means any. */
  static NONE = "(none)";

  static #collator = new Intl.Collator("en", { numeric: true });

  constructor(allSeries) {
    this.choices = new Map(
      Names.PARTS.map((part) => [part, [...new Set(allSeries.map((series) => series[part]))].sort()]),
    );
  }

  static label(series) {
    return `${series.benchmark} ${series.dataset}`.trim();
  }

  static compare(one, other) {
    const order = Names.#collator.compare;
    return (
      order(one.benchmark, other.benchmark) ||
      Names.isMain(other) - Names.isMain(one) ||
      order(one.dataset, other.dataset)
    );
  }

  static isMain(series) {
    return series.metric === "time" || series.metric === "value";
  }

  /** What tells a series from others of its benchmark. */
  tags(series) {
    return Names.PARTS.filter(
      (part) => this.choices.get(part).length > 1 && !(part === "metric" && Names.isMain(series)),
    )
      .map((part) => series[part])
      .filter((text) => text)
      .join(" · ");
  }

  /** A link to a series, at a revision if one is given. */
  cell(series, revision, note) {
    const href = addressOf("series", { id: series.id, ...(revision && { at: revision.id }) });
    return element(
      "div",
      { class: "what" },
      element("a", { class: "series", href }, element("b", {}, series.benchmark), ` ${series.dataset}`),
      " ",
      element("span", { class: "tags" }, this.tags(series)),
      note && element("div", { class: "tags note" }, note),
    );
  }

  /** Offers a filter for each part that varies. */
  offerFilters(form) {
    for (const [part, values] of this.choices) {
      const options = values.map((value) => value || Names.NONE).map((value) => element("option", { value }, value));
      fill(form.elements[part], element("option", { value: "" }, "All"), options).parentElement.hidden =
        values.length < 2;
    }
    bind(form);
  }

  /** A test for the filters in the address, without the search. */
  static filter() {
    const chosen = address.parameters();
    return (series) =>
      Names.PARTS.every((part) => !chosen.get(part) || chosen.get(part) === (series[part] || Names.NONE));
  }

  /** A test for the filters and the search. */
  wanted() {
    const [passes, search] = [Names.filter(), address.get("q")];
    return (series) => passes(series) && matchesSearch(`${Names.label(series)} ${this.tags(series)}`, search);
  }
}
