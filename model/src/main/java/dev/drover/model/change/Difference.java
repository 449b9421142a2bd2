package dev.drover.model.change;

import dev.drover.model.effect.Account;
import dev.drover.model.effect.OsImage;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.effect.SecretVersion;
import dev.drover.model.effect.Unit;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;

/** One way in which two configs differ. An empty side is something that is added or removed. */
public sealed interface Difference {
    /** What differs, in a few words: a path, a unit's name, "kernel arguments". Never any content. */
    String subject();

    record OfPath(String path, Optional<PathEntry> before, Optional<PathEntry> after) implements Difference {
        /** The key of a Secret from which the file takes another value than before. */
        public Optional<SecretReference> rotation() {
            return before.orElse(null) instanceof PathEntry.File old
                            && after.orElse(null) instanceof PathEntry.File now
                            && !old.content().equals(now.content())
                    ? reference(now).filter(reference -> reference(old).equals(Optional.of(reference)))
                    : Optional.empty();
        }

        boolean isOnlyRotated() {
            return rotation().isPresent()
                    && before.orElseThrow() instanceof PathEntry.File old
                    && after.orElseThrow() instanceof PathEntry.File now
                    && now.equals(new PathEntry.File(path, now.content(), old.mode(), old.owner(), old.kept()));
        }

        private static Optional<SecretReference> reference(PathEntry.File file) {
            return file.content().secret().map(SecretVersion::reference);
        }

        @Override
        public String subject() {
            return path;
        }
    }

    record OfUnit(String name, Optional<Unit> before, Optional<Unit> after) implements Difference {
        @Override
        public String subject() {
            return name;
        }
    }

    record OfAccount(String name, Optional<Account> before, Optional<Account> after) implements Difference {
        @Override
        public String subject() {
            return "user " + name;
        }
    }

    record OfKernelArguments(List<String> before, List<String> after) implements Difference {
        @Override
        public String subject() {
            return "kernel arguments";
        }
    }

    record OfExtensions(SortedSet<String> before, SortedSet<String> after) implements Difference {
        @Override
        public String subject() {
            return "extensions";
        }
    }

    record OfOs(OsImage before, OsImage after) implements Difference {
        @Override
        public String subject() {
            return "operating system";
        }
    }

    /**
     * No change of effect, but one that the MCO acts on, since it compares configs as they are written.
     *
     * @param countsAs what the MCO takes it for; empty if it only walks each node through a new config
     */
    record OfEncoding(String subject, Optional<Difference> countsAs) implements Difference {}

    /** A KubeletConfig or its kin. Only its controller knows what comes of it, so its actions are the usual ones. */
    record OfGenerator(Optional<String> before, Optional<String> after, Scope scope) implements Difference {
        /** New mirrors that are pulled by digest cannot change what a running pod gets, so the MCO does not drain for them. */
        public enum Scope {
            SETTINGS,
            MIRRORS,
            NEW_DIGEST_MIRRORS
        }

        @Override
        public String subject() {
            return after.or(() -> before).orElseThrow();
        }
    }

    /** A section such as {@code storage.disks}. */
    record OfInstallOnly(String section) implements Difference {
        @Override
        public String subject() {
            return section;
        }
    }
}
