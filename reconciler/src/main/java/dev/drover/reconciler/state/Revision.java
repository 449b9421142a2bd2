package dev.drover.reconciler.state;

import dev.drover.model.config.Repository;
import dev.drover.model.kind.CommitReport;

/** One commit of the repository, read at one path. */
public sealed interface Revision {
    Commit commit();

    record Commit(String sha, String path, String subject, String author) {
        /** One that nobody wrote, such as the base of a plan. */
        public Commit(String sha, String path, String subject) {
            this(sha, path, subject, "");
        }

        public boolean is(String otherSha, String otherPath) {
            return sha.equals(otherSha) && path.equals(otherPath);
        }

        public String shortSha() {
            return Commits.abbreviate(sha);
        }
    }

    /** Loaded without errors and, where signatures are required, signed. */
    record Valid(Commit commit, Repository repository) implements Revision {}

    /**
     * Nothing of it may be used.
     *
     * @param reason {@code InvalidConfig}, {@code PathNotFound}, {@code Unverified} or {@code NeedsApproval}
     */
    record Rejected(Commit commit, String reason, String message, CommitReport.Errors errors) implements Revision {
        public Rejected(Commit commit, String reason, String message) {
            this(commit, reason, message, CommitReport.Errors.NONE);
        }
    }
}
