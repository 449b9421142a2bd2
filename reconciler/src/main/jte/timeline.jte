@import dev.drover.reconciler.overview.TimelineEntry
@import dev.drover.reconciler.web.Tone

@param java.util.List<TimelineEntry> moments

<section id="timeline" class="card" hidden="${moments.isEmpty()}">
  <h2>Timeline</h2>
  <ol class="timeline">
    @for(TimelineEntry moment : moments)
      <li class="${Tone.of(moment.kind()).toString()}"><p>${moment.noun()} <b>${moment.subject()}</b> ${moment.text()}</p><span class="muted small">@template.time(moment.at())</span></li>
    @endfor
  </ol>
</section>
