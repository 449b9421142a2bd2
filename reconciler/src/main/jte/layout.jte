@import dev.drover.reconciler.overview.RepositoryView
@import dev.drover.reconciler.web.Assets
@import dev.drover.reconciler.web.Tone
@import gg.jte.Content

@param String root
@param String title
@param Tone tone
@param RepositoryView repository
@param Content body
@param String outage = ""
@param boolean home = false

<!doctype html>
<html lang="en" data-home="${home}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Drover</title>
  <link rel="icon" href="${tone.favicon()}">
  <style>$unsafe{Assets.STYLE}</style>
  <noscript><meta http-equiv="refresh" content="10"></noscript>
</head>
<body>
  @template.icons()
  <header>
    <a class="brand" href="${root}"><svg aria-hidden="true"><use href="#logo"/></svg>Drover</a>
    <div id="source">
      @if(repository != null)
        <strong>${repository.clusterName()}</strong>
        <span class="url">${repository.url()}</span>
        <span class="tag" title="Branch">${repository.branch()}</span>
        @if(!repository.path().isEmpty() && !repository.path().equals("."))<span class="tag" title="Path">${repository.path()}</span>@endif
        <span class="tag" title="Engine">${repository.engine().toString()}</span>
      @endif
    </div>
    <nav><a href="${root}nodes">Nodes</a><a href="${root}history">History</a></nav>
    <span id="connection" role="status"></span>
  </header>
  <main>
    @if(!outage.isEmpty())
      <div id="outage" class="callout held">@template.icon(Tone.HELD)<p><strong>This may be out of date.</strong> ${outage}</p></div>
    @endif
    ${body}
  </main>
  <script>$unsafe{Assets.SCRIPT}</script>
</body>
</html>
