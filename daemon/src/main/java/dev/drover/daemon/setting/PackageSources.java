package dev.drover.daemon.setting;

import dev.drover.model.effect.PathEntry;
import java.util.List;
import java.util.stream.Collectors;

/** The files that decide where packages and images come from, and whether they are trusted. */
public final class PackageSources {
    private static final List<String> TRUST_ANCHORS =
            List.of("/usr/local/share/ca-certificates/", "/etc/ca-certificates.conf", "/etc/pki/ca-trust/source/");

    private static final List<String> SOURCES = List.of(
            "/etc/apt/",
            "/usr/share/keyrings/",
            "/etc/yum.repos.d/",
            "/etc/dnf/",
            "/etc/pki/rpm-gpg/",
            "/etc/containers/",
            "/etc/ostree/",
            "/etc/hosts");

    private PackageSources() {}

    /** Those in the usual places, and those that one of them names, such as a key in {@code signed-by}. */
    public static Settings among(Settings settings) {
        Settings usual = settings.where(one -> isTrustAnchor(one) || isBelow(SOURCES, one));
        String text = usual.all(Setting.Present.class).stream()
                .map(one -> one.entry() instanceof PathEntry.File file
                        ? file.content().text()
                        : "")
                .collect(Collectors.joining("\n"));
        return usual.with(settings.where(one -> one instanceof Setting.Present present
                && !(present.entry() instanceof PathEntry.Directory)
                && text.contains(one.subject())));
    }

    public static boolean isTrustAnchor(Setting setting) {
        return isBelow(TRUST_ANCHORS, setting);
    }

    private static boolean isBelow(List<String> prefixes, Setting setting) {
        return setting instanceof Setting.AtPath && prefixes.stream().anyMatch(setting.subject()::startsWith);
    }
}
