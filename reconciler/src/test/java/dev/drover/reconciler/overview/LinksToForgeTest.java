package dev.drover.reconciler.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.ConfigRepository;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinksToForgeTest {
    @ParameterizedTest
    @CsvSource({
        "https://me:token@github.com/ops/nodes.git, , , https://github.com/ops/nodes/commit/",
        "ssh://git@ssh.github.com:443/ops/nodes.git, GITHUB, https://api.github.com, https://github.com/ops/nodes/commit/",
        "git@git.example:ops/infra/nodes.git, GITLAB, https://web.example/api/v4/, https://web.example/ops/infra/nodes/-/commit/",
        "http://git.example:3000/gitea/ops/nodes, GITEA, http://10.0.0.1/api/v1, http://git.example:3000/gitea/ops/nodes/commit/",
        "https://git.example/ops/nodes.git, NOTES, , ",
        "file:///srv/ops/nodes.git, GITEA, https://git.example, ",
        "javascript://github.com/%0Aalert(1), GITHUB, , "
    })
    void leadsToTheCommitWithoutCredentialsOrNowhere(
            String url, ConfigRepository.ForgeKind kind, String api, String expected) {
        ConfigRepository.Forge forge = kind == null ? null : new ConfigRepository.Forge(kind, api, null);
        ConfigRepository.Spec spec = new ConfigRepository.Spec(
                url, "main", "", "1m", null, "prod", ConfigRepository.Mode.APPLY, null, forge, null, null, List.of());

        assertThat(Links.commitsOnForge(spec)).isEqualTo(Optional.ofNullable(expected));
    }
}
