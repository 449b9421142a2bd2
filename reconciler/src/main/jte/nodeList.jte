@import dev.drover.model.text.Text
@import dev.drover.reconciler.overview.Overview
@import dev.drover.reconciler.web.NodeRow
@import dev.drover.reconciler.web.Slice
@import dev.drover.reconciler.web.Tone

@param String root
@param Overview overview
@param String outage
@param String pool
@param Slice<NodeRow> rows

!{String title = pool.isEmpty() ? "Nodes" : "Nodes of " + pool;}
@template.layout(root = root, title = title, tone = Tone.IDLE, repository = overview.repository(), outage = outage, body = @`
  <section id="headline"><h1>${title}</h1><p class="muted">${Text.count(rows.total(), "node")}</p></section>
  <section id="nodes" class="card" hidden="${rows.items().isEmpty()}">
    <table class="rows">
      <thead><tr><th>Node</th><th>Pool</th><th>Stage</th><th>Remarks</th></tr></thead>
      @for(NodeRow row : rows.items())
        <tr id="row-${row.name()}">
          <th scope="row">@template.nodeLink(root, row.name())</th>
          <td class="when"><a href="?pool=${row.pool()}">${row.pool()}</a></td>
          <td>@template.badge(row.tone(), row.state())</td>
          <td class="wide">${row.remarks()}</td>
        </tr>
      @endfor
    </table>
    @template.pager(rows, pool)
  </section>
`)
