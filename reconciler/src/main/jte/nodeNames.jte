@import dev.drover.reconciler.web.Page
@import java.util.List

@param String root
@param String id
@param List<String> names

<ul class="names">@for(String name : Page.first(names))<li>@template.nodeLink(root, name)</li>@endfor</ul>
@if(names.size() > Page.ROWS)
  <details id="${id}">
    <summary class="small">and ${names.size() - Page.ROWS} more</summary>
    <p class="small">${String.join(", ", names.subList(Page.ROWS, names.size()))}</p>
  </details>
@endif
