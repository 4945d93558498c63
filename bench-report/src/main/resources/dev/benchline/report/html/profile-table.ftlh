<div class="profile">
<@Table model.table/>
</div>
<#list model.names>
<details>
<summary>Whole names</summary>
<#items as name>
<h3>${name.label}</h3>
<pre class="wrapped">${name.text}</pre>
</#items>
</details>
</#list>
