@import dev.drover.model.node.PreviewResult

@param PreviewResult result

<dl class="small">
  @if(!result.reasons().isEmpty())<dt>Why</dt><dd>${String.join("; ", result.reasons())}</dd>@endif
  @if(!result.replaces().isEmpty())<dt>Replaces</dt><dd><strong>the host's own ${String.join(", ", result.replaces())}</strong></dd>@endif
  @if(!result.differs().isEmpty())<dt>Differs in</dt><dd>${String.join(", ", result.differs())}</dd>@endif
</dl>
