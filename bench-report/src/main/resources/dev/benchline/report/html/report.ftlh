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
<#list report.sections as section>
<@sections[section.class.simpleName] section/>
</#list>
<#list report.warnings>
<h2>Warnings</h2>
<ul>
<#items as warning>
<li class="doubtful">${warning}</li>
</#items>
</ul>
</#list>
</main>
</body>
</html>
