<#import "layout.ftlh" as layout>
<@layout.page title="Series" scripts=["names.js", "course.js", "point.js", "series.js"] chart=true>
<div id="view" hidden>
<h1 id="name"></h1>
<p id="byline" class="byline"></p>
<div class="card padded">
<form id="options" class="controls">
<@layout.choice "Figure" "figure" {"": "Median", "best": "Best sample"}/>
<@layout.choice "Scale" "scale" {"": "Fitted", "zero": "From zero", "log": "Logarithmic"}/>
<div class="buttons" role="group" aria-label="Zoom">
<button type="button" id="zoom-in" aria-label="Zoom in">+</button><button type="button" id="zoom-out" aria-label="Zoom out">−</button><button type="button" id="zoom-latest">Last 50</button><button type="button" id="zoom-all">All</button>
</div>
<button type="button" id="csv">Download CSV</button>
</form>
<div id="chart" tabindex="0" role="group" aria-label="History. The arrow keys choose a point; plus and minus zoom."></div>
<ul id="legend" class="legend"></ul>
<fieldset id="overlays" class="overlays"><legend>Lay over it</legend><div></div></fieldset>
</div>
<p class="help">Drag to zoom. Click a point, or use the arrow keys, to see its commit and samples. Intervals: ${level}.</p>
<div class="columns">
<section>
<h2>What happened</h2>
<div id="events"></div>
</section>
<section>
<h2>The chosen point</h2>
<div id="point" class="card" aria-live="polite"></div>
</section>
</div>
</div>
</@layout.page>
