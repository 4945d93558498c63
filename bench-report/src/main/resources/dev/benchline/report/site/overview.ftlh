<#import "layout.ftlh" as layout>
<#import "/html/sections.ftlh" as sections>
<#assign failing = 0>
<#list failures as failure><#assign failing += failure.series?size></#list>
<@layout.page title="Overview" section="index" scripts=["names.js", "overview.js"] chart=true>
<h1>Overview</h1>
<p class="byline">Latest: <@layout.commit latest/> ${latest.subject} · ${latest.date}</p>
<div class="tiles">
<a href="changes.html#state=open&amp;direction=worse"><b class="${(worse gt 0)?then('bad', '')}">${worse}</b> open ${(worse == 1)?then("change", "changes")} for the worse</a>
<a href="changes.html#direction=better"><b class="${(better gt 0)?then('good', '')}">${better}</b> for the better</a>
<div><b class="${(failing gt 0)?then('bad', '')}">${failing}</b> failing now</div>
<a href="#all"><b>${seriesCount}</b> series over ${layout.count(revisionCount, "revision")}</a>
</div>
<#list failures[0..*10]>
<h2>Failing now</h2>
<div class="card"><ul class="rows failures">
<#items as failure>
<@layout.failure failure/>
</#items>
</ul>
<#if failures?size gt 10><p class="card-foot"><a href="${latest.address}">${layout.count(failures?size - 10, "other failure")}</a></p></#if>
</div>
</#list>
<div class="columns">
<section>
<h2>Worse lately <a href="changes.html">All changes</a></h2>
<#list groups as group>
<@layout.stepGroup group 3/>
<#else>
<p class="card empty">No open step or drift for the worse.<#if revisionCount lt 10> A step in a timing shows with five revisions on each side of it.</#if></p>
</#list>
</section>
<section>
<h2>The suite's trend</h2>
<div class="card padded">
<div id="suite"></div>
<button type="button" id="suite-all" hidden>Zoom out</button>
<ul id="suite-legend" class="legend"></ul>
</div>
<p class="help">The geometric mean of the series, from the first revision; up is worse. <#if revisionCount gte 40>The bold line is its running median. </#if>Adding or removing a benchmark does not move it. Editing one does, and is marked. It follows the filters below, except the search.</p>
</section>
</div>
<h2 id="all" tabindex="-1">Series <span id="count" class="muted" role="status"></span></h2>
<form id="filters" class="controls">
<@layout.filters/>
<@layout.choice "Order" "order" {"": "By name", "recent": "Latest step first", "worst": "Worst step first"}/>
</form>
<div id="series"></div>
<p class="help">Intervals: ${level}.</p>
<@sections.warnings warnings/>
</@layout.page>
