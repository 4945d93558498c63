<#import "sections.ftlh" as sections>
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.title}</title>
<link rel="icon" href="data:,">
<style>
<#include "style.css" parse=false>
</style>
</head>
<body>
<main>
<h1>${report.title}</h1>
<@sections.body report/>
</main>
<script type="module">
<#include "tables.js" parse=false>
</script>
</body>
</html>
