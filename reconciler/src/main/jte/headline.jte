@import dev.drover.reconciler.web.Tone
@import gg.jte.Content

@param Tone tone
@param Content body

<section id="headline" class="headline ${tone.toString()}">
  @template.icon(tone)
  <div>${body}</div>
</section>
