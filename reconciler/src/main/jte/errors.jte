@import dev.drover.model.kind.CommitReport
@import dev.drover.model.text.Text
@import dev.drover.reconciler.web.Tone

@param CommitReport.Errors errors

<section id="errors" class="card">
  <h2>${Text.count(errors.first().size() + errors.omitted(), "error")}</h2>
  <ol class="entries">
    @for(CommitReport.Errors.Entry error : errors.first())
      <li>
        @template.icon(Tone.BAD)
        <div><code>${error.place()}</code><p>${error.message()}</p>@if(!error.fix().isEmpty())<p class="muted">Fix: ${error.fix()}</p>@endif</div>
      </li>
    @endfor
  </ol>
  @if(errors.omitted() > 0)<p class="muted small">and ${errors.omitted()} more. <code>drover check</code> lists them all.</p>@endif
</section>
