package dev.drover.reconciler.overview;

import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.ConfigRepository.ForgeKind;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.git.GitUrl;
import java.util.Map;
import java.util.Optional;

/** The addresses that Drover gives people: of its own pages, and of a commit on the forge. */
public final class Links {
    private static final Map<String, ForgeKind> PUBLIC_FORGES =
            Map.of("github.com", ForgeKind.GITHUB, "gitlab.com", ForgeKind.GITLAB, "codeberg.org", ForgeKind.GITEA);

    private Links() {}

    /** Empty without an {@code externalUrl}. The path has no slash at its start. */
    public static Optional<String> page(ConfigRepository.Spec spec, String path) {
        return Optional.ofNullable(spec.externalUrl())
                .filter(url -> !url.isBlank())
                .map(url -> url.replaceFirst("/+$", "") + "/" + path);
    }

    /** What a commit's id is appended to, to give its page on the forge. Empty if the kind of forge is unknown. */
    public static Optional<String> commitsOnForge(ConfigRepository.Spec spec) {
        GitUrl url;
        try {
            url = GitUrl.parse(spec.url());
        } catch (AccessException reportedAsCondition) {
            return Optional.empty();
        }
        String host = url.host().replaceFirst("^(alt)?ssh\\.(?=git(hub|lab)\\.com$)", "");
        Optional<ConfigRepository.Forge> forge = Optional.ofNullable(spec.forge());
        // SSH often has a host of its own, and the API is beside the web pages.
        Optional<String> besideApi = forge.map(ConfigRepository.Forge::apiUrl)
                .filter(api -> url.protocol() == GitUrl.Protocol.SSH
                        && api.matches("https?://[^@?#]+")
                        && !api.contains("://api."))
                .map(api -> api.replaceFirst("(/api/v\\d)?/*$", ""));
        String server = besideApi.orElse(url.origin().replace(url.host(), host));
        return forge.map(ConfigRepository.Forge::kind)
                .filter(kind -> kind != ForgeKind.NOTES)
                .or(() -> Optional.ofNullable(PUBLIC_FORGES.get(host)))
                .filter(kind -> url.protocol() != GitUrl.Protocol.FILE)
                .map(kind -> server + "/" + url.repository() + (kind == ForgeKind.GITLAB ? "/-/commit/" : "/commit/"));
    }
}
