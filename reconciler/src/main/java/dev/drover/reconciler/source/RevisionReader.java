package dev.drover.reconciler.source;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.Problem;
import dev.drover.model.config.Repository;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.load.Loader;
import dev.drover.model.text.Text;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.state.Revision;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;

/** Reads the configuration out of a mirror's commits. */
public record RevisionReader(Mirror mirror, EngineKind engine) {
    private static final int MAX_SUBJECT = 200;
    private static final int MAX_AUTHOR = 60;
    private static final int MAX_MESSAGE = 1000;

    public Revision load(ObjectId id, String path) throws IOException, AccessException {
        RevCommit commit = mirror.commit(id);
        Optional<Checked<Repository>> loaded = read(commit.getTree(), path);
        if (loaded.isEmpty()) {
            return new Revision.Rejected(
                    describe(commit, path),
                    "PathNotFound",
                    Text.oneLine("the path " + path + " does not exist in this commit", MAX_MESSAGE));
        }
        Optional<Repository> repository = loaded.get().value();
        return repository.isPresent()
                ? new Revision.Valid(describe(commit, path), repository.get())
                : new Revision.Rejected(
                        describe(commit, path),
                        "InvalidConfig",
                        Text.oneLine(loaded.get().errorSummary(), MAX_MESSAGE),
                        CommitReport.Errors.of(loaded.get().errors()));
    }

    /** The commit that the cluster has applied, which the stricter checks of a later release must not take away. */
    public Revision loadApplied(ObjectId id, String path) throws IOException, AccessException {
        Revision revision = load(id, path);
        if (revision instanceof Revision.Valid) {
            return revision;
        }
        GitTree files = files(mirror.commit(id).getTree());
        return Loader.loadApplied(files, path, engine)
                .value()
                .<Revision>map(repository -> new Revision.Valid(revision.commit(), repository))
                .orElse(revision);
    }

    /** Empty if the tree has nothing at the path. */
    public Optional<Checked<Repository>> read(ObjectId tree, String path) throws AccessException {
        return read(files(tree), path);
    }

    public GitTree files(ObjectId tree) {
        return new GitTree(mirror.repository(), tree, mirror::recover);
    }

    public Optional<Checked<Repository>> read(GitTree files, String path) throws AccessException {
        if (!Loader.exists(files, path)) {
            return Optional.empty();
        }
        Checked<Repository> loaded = Loader.load(files, path, engine);
        for (Problem error : loaded.errors()) {
            if (Loader.isLocalFault(error)) {
                throw new AccessException(Reason.LOCAL_FAULT, error.summary());
            }
        }
        return Optional.of(loaded);
    }

    static Revision.Commit describe(RevCommit commit, String path) {
        PersonIdent author = commit.getAuthorIdent();
        return new Revision.Commit(
                commit.name(),
                path,
                Text.oneLine(commit.getShortMessage(), MAX_SUBJECT),
                author == null ? "" : Text.oneLine(author.getName(), MAX_AUTHOR));
    }
}
