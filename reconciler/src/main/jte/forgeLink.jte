@import dev.drover.reconciler.overview.RepositoryView

@param RepositoryView repository
@param String sha
@if(repository != null && repository.commitsUrl() != null) · <a class="link" href="${repository.commitsUrl()}${sha}">View the diff</a>@endif
