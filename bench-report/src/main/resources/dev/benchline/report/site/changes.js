// Filters the steps, which are all in the page.
"use strict";

start(async () => {
  bind(byId("filters"));
  return () => {
    const chosen = address.parameters();
    let [steps, places] = [0, 0];
    for (const place of document.querySelectorAll(".place")) {
      const moves = [...place.querySelectorAll("li")];
      const heading = place.querySelector("h3").textContent;
      for (const move of moves) {
        const passes = ["state", "direction"].every(
          (filter) => !chosen.get(filter) || chosen.get(filter) === move.dataset[filter],
        );
        move.hidden = !passes || !matchesSearch(`${heading} ${move.textContent}`, chosen.get("q"));
      }
      const shown = moves.filter((move) => !move.hidden).length;
      place.hidden = shown === 0;
      steps += shown;
      places += Math.sign(shown);
    }
    fill(byId("count"), `${count(steps, "step")} at ${count(places, "place")}`);
  };
});
