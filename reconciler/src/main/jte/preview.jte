@import dev.drover.model.text.Text
@import dev.drover.reconciler.state.PoolPreview
@import dev.drover.reconciler.web.Page
@import dev.drover.reconciler.web.Tone

@param String root
@param PoolPreview preview

<div id="preview-${preview.pool()}" class="part">
  <h3>Preview from the hosts</h3>
  <ul class="entries">
    @for(PoolPreview.Group group : Page.first(preview.groups()))
      <li>
        @template.icon(Tone.of(group.result()))
        <div>
          <p><b>${Text.count(group.nodes().size(), "node")} ${group.result().phrase()}</b></p>
          @template.previewResult(group.result())
          @template.nodeNames(root, "like-" + group.nodes().get(0), group.nodes())
        </div>
      </li>
    @endfor
    @if(!preview.unanswered().isEmpty())
      <li>
        @template.icon(Tone.IDLE)
        <div><p><b>${Text.count(preview.unanswered().size(), "node")} not heard from</b></p>@template.nodeNames(root, "unanswered-" + preview.pool(), preview.unanswered())</div>
      </li>
    @endif
  </ul>
  @if(preview.groups().size() > Page.ROWS)
    <p class="muted small">In all: ${preview.summary()}. <a class="link" href="${root}nodes?pool=${preview.pool()}">Each node</a></p>
  @endif
</div>
