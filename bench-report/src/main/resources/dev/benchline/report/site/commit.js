// The page of one revision, which also stands for each of its runs.
"use strict";

function chosenStop(revisions, events) {
  const runId = address.get("run");
  if (runId === null) return findChosenRevision(revisions, address.get("rev") ?? revisions.at(-1)?.id);
  const stop = events.runs.findIndex((runs) => runs.some((run) => run.id === runId));
  if (stop < 0) throw new Notice(`The main line has no run "${runId}".`);
  return stop;
}

function drawHeading(revisions, stop) {
  const revision = revisions[stop];
  const { commitUrl } = document.body.dataset;
  const parts = [
    revision.date,
    stop > 0 && ["← Parent ", revisionLink(revisions[stop - 1])],
    stop < revisions.length - 1 && ["Next ", revisionLink(revisions[stop + 1]), " →"],
    link(addressOf("compare", { new: revision.id }), "Compare with another"),
    commitUrl && revision.id !== revision.name && link(commitUrl + revision.id, "See the source"),
  ];
  setTitle(revision.name);
  fill(byId("name"), element("span", { class: "revision" }, revision.name), ` ${revision.subject}`);
  fill(
    byId("byline"),
    parts.filter((part) => part).map((part, nth) => [nth > 0 && " · ", part]),
  );
}

function runCard(run, { tool, machine, hardware, compilers, settings }, isOpen) {
  const facts = factList({
    Run: `${run.id}${run.interrupted ? ", interrupted" : ""}`,
    Started: run.started,
    Machine: [machine, hardware].filter((part) => part).join(": "),
    Compiler: compilers.length > 0 && compilers.map((compiler) => element("div", {}, compiler.text)),
    Suite: run.suite,
    Settings: settings,
    Format: tool !== "benchline" && tool,
  });
  return element(
    "details",
    { class: "card padded", ...(isOpen && { open: "" }) },
    element("summary", {}, `Environment of the run${machine && ` on ${machine}`}, ${run.started}`),
    facts,
  );
}

start(async () => {
  const [catalogue, events] = await Promise.all([load("catalogue"), load("events")]);
  const { revisions } = catalogue;
  const ratios = new Ratios(catalogue);
  const seriesById = new Map(catalogue.series.map((series) => [series.id, series]));

  function stepRow(step) {
    const series = seriesById.get(step.series);
    const place =
      step.to - step.from > 1 && `somewhere from ${revisions[step.from + 1].name} to ${revisions[step.to].name}`;
    const name = ratios.names.cell(series, revisions[step.to], [place, step.note].filter((note) => note).join("; "));
    return element("li", {}, name, element("span", { class: "number muted" }, step.levels), stepPill(step));
  }

  function drawRevision(stop) {
    const runs = events.runs[stop];
    const steps = events.steps
      .filter((step) => step.from < stop && stop <= step.to)
      .sort((one, other) => other.worse - one.worse);
    const comparisons = events.comparisons.filter((comparison) => comparison.head === revisions[stop].id);
    drawHeading(revisions, stop);
    fill(
      byId("runs"),
      runs.map((run) =>
        runCard(run, events.environments[run.environment], runs.length < 3 || run.id === address.get("run")),
      ),
    );
    fill(
      byId("comparisons"),
      comparisons.map((comparison) => element("div", { class: "card padded" }, findings(comparison))),
    );
    fill(byId("steps"), steps.length > 0 && [element("h2", {}, "Steps here"), paged("steps", steps, stepRow)]);
  }

  let drawn;
  return () => {
    const stop = chosenStop(revisions, events);
    if (stop !== drawn) drawRevision(stop);
    drawn = stop;
    return ratios.againstParents(stop);
  };
});
