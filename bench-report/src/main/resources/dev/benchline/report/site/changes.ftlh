<#import "layout.ftlh" as layout>
<@layout.page title="Changes" section="changes" scripts=["changes.js"]>
<h1>Changes</h1>
<p class="byline">Every move to a new level that lasted, at once or as a drift, newest first. <a href="changes.atom">Atom feed</a></p>
<form id="filters" class="controls">
<label class="search">Search <input type="search" name="q" placeholder="Benchmark, commit or note" autocomplete="off"></label>
<@layout.choice "State" "state" {"": "All", "open": "Open", "accepted": "Accepted"}/>
<@layout.choice "Direction" "direction" {"": "All", "worse": "Worse", "better": "Better"}/>
</form>
<p id="count" class="muted" role="status"></p>
<#list groups as group>
<@layout.stepGroup group group.steps?size/>
<#else>
<p class="card empty">No series has stepped. A step in a timing shows with five revisions on each side of it.</p>
</#list>
<#list fixed>
<section id="mended">
<h2>Failures that are fixed</h2>
<div class="card"><ul class="rows failures">
<#items as failure><@layout.failure failure/></#items>
</ul></div>
</section>
</#list>
<p class="help"><code>benchline bisect PATH --good REV --bad REV</code> confirms a step and finds its commit. <code>benchline changes --accept REV --note TEXT</code> closes a step or a drift. Intervals: ${level}.</p>
</@layout.page>
