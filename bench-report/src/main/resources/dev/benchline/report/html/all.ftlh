<#list model as part>
<@.namespace[part.class.simpleName] part/>
</#list>
