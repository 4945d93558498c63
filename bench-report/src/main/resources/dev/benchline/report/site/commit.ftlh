<#import "layout.ftlh" as layout>
<@layout.page title="Commit" scripts=["names.js", "ratios.js", "commit.js"]>
<div id="view" hidden>
<h1 id="name"></h1>
<p id="byline" class="byline"></p>
<div id="steps"></div>
<div id="comparisons"></div>
<div id="runs" class="runs"></div>
<h2 id="against"></h2>
<@layout.ratios/>
<p class="help">Intervals: ${level}.</p>
</div>
</@layout.page>
