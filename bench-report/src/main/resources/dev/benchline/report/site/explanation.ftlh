<#import "layout.ftlh" as layout>
<#import "/html/sections.ftlh" as sections>
<@layout.page title=report.title section="explanations">
<h1>${report.title}</h1>
<#list commits><p class="byline">In history: <#items as commit><a href="${commit.text}">${commit.label}</a><#sep> → </#items></p></#list>
<div class="report">
<@sections.body report/>
</div>
<script defer src="${root}assets/tables.js?v=${version}"></script>
</@layout.page>
