<#import "layout.ftlh" as layout>
<@layout.page title="Commit" scripts=["names.js", "ratios.js", "commit.js"]>
<div id="view" hidden>
<h1 id="name"></h1>
<p id="byline" class="byline"></p>
<div id="runs" class="runs"></div>
<div id="comparisons"></div>
<div id="steps"></div>
<h2>Results against the parent</h2>
<@layout.ratios/>
</div>
</@layout.page>
