@import dev.drover.reconciler.overview.NodeView
@import dev.drover.reconciler.overview.PoolView
@import dev.drover.reconciler.web.Grid
@import dev.drover.reconciler.web.Page
@import dev.drover.reconciler.web.Tone
@import java.util.List

@param String root
@param PoolView pool

!{Grid grid = new Grid(pool);}
<svg class="bar" viewBox="0 0 ${pool.counts().nodes()} 1" preserveAspectRatio="none" aria-hidden="true">
  @for(Grid.Segment segment : grid.segments())<rect class="${segment.tone().toString()}" x="${segment.start()}" width="${segment.nodes()}" height="1"/>@endfor
</svg>
@if(grid.named())
  <ul class="tiles ${grid.longNames() ? "long" : ""}">
    @for(NodeView node : pool.nodes())
      !{Tone tone = Tone.of(node.stage());}
      <li class="${Grid.classes(node)}" title="${Grid.tooltip(node)}">@template.icon(tone)<div><b>@template.nodeLink(root, node.name())</b><span>${node.stage().toString()}</span></div></li>
    @endfor
  </ul>
@else
  <div class="grid ${grid.density()}" role="img" aria-label="The nodes of ${pool.name()}, as counted below">@for(NodeView node : pool.nodes())<i class="${Grid.classes(node)}" title="${Grid.tooltip(node)}"></i>@endfor</div>
  <ul class="legend">
    @for(Grid.Segment segment : grid.segments())<li><i class="${segment.tone().toString()}"></i>${segment.nodes()} ${segment.label()}</li>@endfor
    @if(grid.anyFlagged())<li><i class="idle flagged"></i>not ready, drifted or cordoned</li>@endif
    <li><a class="link" href="${root}nodes?pool=${pool.name()}">List the nodes</a></li>
  </ul>
@endif
!{List<NodeView> listed = grid.listed();}
@if(!listed.isEmpty())
  <table id="notable-${pool.name()}" class="nodes rows">
    @for(NodeView node : Page.first(listed))
      <tr id="row-${node.name()}">
        <th scope="row">@template.nodeLink(root, node.name())</th>
        <td>@template.badge(Tone.of(node.stage()), node.stage().toString())</td>
        <td class="wide">${String.join(" · ", node.remarks())}</td>
        <td class="muted when">@if(node.since() != null)began @template.time(node.since())@endif</td>
      </tr>
    @endfor
  </table>
  @if(listed.size() > Page.ROWS)
    <p class="muted small"><a class="link" href="${root}nodes?pool=${pool.name()}">and ${listed.size() - Page.ROWS} more</a>.@if(!pool.tallies().isEmpty()) In all: ${String.join(" · ", pool.tallies())}@endif</p>
  @endif
@endif
