@import dev.drover.reconciler.web.AdvicePart

@param String advice
@for(AdvicePart part : AdvicePart.of(advice))@if(part.command())<span class="command"><code>${part.text()}</code><button type="button" class="scripted" aria-label="Copy ${part.text()}">Copy</button></span>@else${part.text()}@endif@endfor
