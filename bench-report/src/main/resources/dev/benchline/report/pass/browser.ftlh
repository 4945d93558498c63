<style>
<#include "diff.css" parse=false>
</style>
<noscript><p>This page needs JavaScript. <code>--format text</code> lists the same passes.</p></noscript>
<div class="browser">
<nav aria-label="Passes">
<select id="function" aria-label="Function"></select>
<input id="filter" type="search" placeholder="Filter passes" aria-label="Filter passes">
<select id="pass" size="24" aria-label="Pass"></select>
<label><input id="idle" type="checkbox"> Show idle passes</label>
<label><input id="noise" type="checkbox"> Show debug information and comments</label>
<label><input id="whole" type="checkbox"> Show the whole function</label>
</nav>
<section>
<h2 id="heading" aria-live="polite"></h2>
<table id="diff" class="diff"><thead><tr><th scope="col">Before</th><th scope="col">After</th></tr></thead></table>
</section>
</div>
<script id="passes" type="application/json">${model.json?no_esc}</script>
<script type="module">
<#include "browser.js" parse=false>
</script>
