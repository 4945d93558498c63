// One point of a series: its commit, its figures and its samples.
/* exported describePoint */
"use strict";

/** The samples from left to right in the order measured, with a line at their median. */
function samplePlot(samples, median, unit) {
  const sorted = samples.toSorted((one, other) => one - other);
  const [low, high] = [sorted[0], sorted.at(-1)];
  const y = (value) => (high === low ? 45 : 82 - (74 * (value - low)) / (high - low)).toFixed(1);
  const dots = samples.map(
    (sample, nth) => `M${(72 + (320 * (nth + 0.5)) / samples.length).toFixed(1)} ${y(sample)}h0`,
  );
  return svg(
    "svg",
    { class: "samples", viewBox: "0 0 400 90", role: "img" },
    svg("title", {}, `${count(samples.length, "sample")}, from ${quantity(low, unit)} to ${quantity(high, unit)}`),
    svg("path", { class: "mark", d: `M72 ${y(median)}h320` }),
    svg("path", { class: "points", d: dots.join("") }),
    [...new Set([low, high])].map((value) =>
      svg("text", { x: 64, y: Number(y(value)) + 3, "text-anchor": "end" }, quantity(value, unit, 4)),
    ),
  );
}

async function describeSamples(series, run, median) {
  if (!run.sampled) {
    return element(
      "p",
      { class: "muted" },
      "The site lacks this run's samples. ",
      element("code", {}, `benchline show ${run.id}`),
      " has them.",
    );
  }
  const samples = (await load(`samples/${run.id}`))[series.id] ?? [];
  if (!samples.length) return element("p", { class: "muted" }, "The tool that measured this gave no samples.");
  return [
    samples.length > 1 && samplePlot(samples, median, series.unit),
    element(
      "details",
      { id: "samples" },
      element("summary", {}, `${count(samples.length, "sample")}, in the order measured (${series.unit})`),
      element("pre", { class: "wrapped" }, samples.join(" ")),
    ),
  ];
}

async function describePoint(course, stop, revisions, events) {
  const { series, median, best } = course;
  const revision = revisions[stop];
  const value = median.values[stop];
  const previous = course.stops.findLast((earlier) => earlier < stop && median.values[earlier] !== null);
  const amount = (figure) => Number.isFinite(figure) && quantity(figure, series.unit);
  const { machine, compiler } = course.environmentAt(stop, events);
  const [low, high] = course.band("median").map((edge) => edge[stop]);
  const run = course.runAt(stop, events);
  const facts = {
    Median: value !== null && [
      element("b", {}, amount(value)),
      median.values[previous] > 0 && [
        `, ${changeInWords(value / median.values[previous], series.unit)} against the run of `,
        revisionLink(revisions[previous]),
      ],
    ],
    "Best sample": best.values[stop] !== value && amount(best.values[stop]),
    "Noise band": low !== null && `${amount(low)} to ${amount(high)}`,
    Compiler: compiler,
    Machine: machine,
    Run: link(addressOf("commit", { run: run.id }), run.id),
  };
  const failure = course.failures[stop];
  return [
    element(
      "div",
      { class: "card-head" },
      element("h3", {}, revisionLink(revision), ` ${revision.subject}`),
      element("span", { class: "muted" }, `measured ${run.started}`),
    ),
    element(
      "div",
      { class: "padded" },
      factList(facts),
      failure !== undefined
        ? element("pre", { class: "wrapped bad" }, `✕ Failed\n${failure}`)
        : value === null
          ? "Skipped."
          : await describeSamples(series, run, value),
    ),
  ];
}
