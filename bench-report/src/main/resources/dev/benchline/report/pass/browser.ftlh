<style>
<#include "diff.css" parse=false>
</style>
<noscript><p>This page needs JavaScript. <code>--format text</code> lists the same passes.</p></noscript>
<div class="browser">
<nav aria-label="Passes">
<input id="filter" type="search" placeholder="Search every function and pass" aria-label="Search every function and pass" autocomplete="off">
<select id="function" aria-label="Function" autocomplete="off"></select>
<select id="pass" size="20" aria-label="Pass" autocomplete="off"></select>
<label><input id="idle" type="checkbox" autocomplete="off"> Show idle passes</label>
<label><input id="noise" type="checkbox" autocomplete="off"> Show debug information and comments</label>
<label><input id="whole" type="checkbox" autocomplete="off"> Show the whole function</label>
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
