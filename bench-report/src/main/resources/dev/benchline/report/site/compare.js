// Any two revisions, chosen in the page.
"use strict";

start(async () => {
  const catalogue = await load("catalogue");
  const { revisions } = catalogue;
  const ratios = new Ratios(catalogue);
  const fields = byId("sides").elements;

  fill(
    byId("revisions"),
    catalogue.names
      .filter(([, commit]) => revisions.some(({ id }) => id === commit))
      .map(([name]) => element("option", { value: name })),
    revisions
      .toReversed()
      .map(({ name, subject, date }) => element("option", { value: name }, `${subject.slice(0, 80)} · ${date}`)),
  );
  byId("sides").onsubmit = (event) => event.preventDefault();
  for (const field of [fields.base, fields.new]) {
    field.onchange = () => address.set({ [field.name]: field.value.trim() || null });
  }
  byId("swap").onclick = () => address.set({ base: address.get("new"), new: address.get("base") });

  function choose(side, otherwise) {
    const stop = findRevision(catalogue, address.get(side) || revisions[otherwise]?.id);
    const { id, name, subject, date } = revisions[stop];
    if (address.get(side) === id) fields[side].value = name;
    fill(byId(`about-${side}`), revisionLink(revisions[stop]), ` ${subject} · ${date}`);
    return stop;
  }

  return () => {
    for (const side of ["base", "new"]) {
      fields[side].value = address.get(side) ?? "";
      fill(byId(`about-${side}`));
    }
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
