@import dev.drover.reconciler.web.Slice

@param Slice<?> slice
@param String pool

!{String filter = pool.isEmpty() ? "" : "pool=" + pool + "&";}
@if(slice.pages() > 1)
  <nav id="pager" class="pager" aria-label="Pages">
    @if(slice.number() > 1)<a class="link" href="?${filter}page=${slice.number() - 1}">Previous</a>@endif
    <span class="muted">Page ${slice.number()} of ${slice.pages()}</span>
    @if(slice.number() < slice.pages())<a class="link" href="?${filter}page=${slice.number() + 1}">Next</a>@endif
  </nav>
@endif
