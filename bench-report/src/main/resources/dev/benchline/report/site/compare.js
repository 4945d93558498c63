// Any two revisions, chosen in the page.
"use strict";

start(async () => {
  const catalogue = await load("catalogue");
  const { revisions } = catalogue;
  const ratios = new Ratios(catalogue);
  const fields = byId("sides").elements;

  for (const field of [fields.base, fields.new]) {
    fill(
      field,
      revisions
        .toReversed()
        .map(({ id, name, subject, date }) =>
          element("option", { value: id }, `${name} · ${date.slice(0, 10)} ${subject.slice(0, 80)}`),
        ),
    );
    field.onchange = () => address.set({ [field.name]: field.value });
  }
  byId("swap").onclick = () => address.set({ base: address.get("new"), new: address.get("base") });

  function choose(side, otherwise) {
    const stop = findChosenRevision(revisions, address.get(side) || revisions[otherwise]?.id);
    fields[side].value = revisions[stop].id;
    fill(byId(`about-${side}`), revisionLink(revisions[stop]), ` measured ${revisions[stop].date}`);
    return stop;
  }

  return () => {
    const head = choose("new", revisions.length - 1);
    const base = choose("base", Math.max(0, head - 1));
    // Defaults go into the address, so that it means the same after more runs.
    if (!address.get("base") || !address.get("new")) {
      address.set({ base: revisions[base].id, new: revisions[head].id });
    }
    setTitle(`${revisions[head].name} against ${revisions[base].name}`);
    return ratios.between(base, head);
  };
});
