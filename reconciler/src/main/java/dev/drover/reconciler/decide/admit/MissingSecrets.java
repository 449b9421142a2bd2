package dev.drover.reconciler.decide.admit;

import dev.drover.model.config.SecretFiles;
import dev.drover.model.text.Text;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import java.util.List;
import java.util.Optional;

/** Holds a commit that refers to a Secret which is missing, lacks its label, or lacks the key. */
public final class MissingSecrets {
    public static final String REASON = "SecretMissing";

    private static final int MOST_NAMED = 3;

    private MissingSecrets() {}

    /** What the head lacks, whether or not that holds it. */
    public static Optional<Outcome> ofHead(Inputs inputs) {
        List<String> problems = head(inputs).stream()
                .flatMap(head -> SecretFiles.references(head.repository()).stream())
                .flatMap(reference -> inputs.source().secrets().problem(reference).stream())
                .distinct()
                .toList();
        return problems.isEmpty()
                ? Optional.empty()
                : Optional.of(new Outcome(false, REASON, Text.some(problems, MOST_NAMED)));
    }

    /** Why the pending head is held. One that only takes pools back goes ahead, with the values that they had. */
    public static Optional<Outcome> holdOfPending(FleetSnapshot fleet, Inputs inputs) {
        return holdOfUnresolved(inputs)
                .or(() -> ofHead(inputs)
                        .filter(missing -> !fleet.affected().stream().allMatch(MissingSecrets::goesBack)
                                || !fleet.pools().stream().allMatch(PoolSnapshot::isTargetKnown)));
    }

    /** Why a head is held for which the cluster's configs have no value either. It may be the applied commit. */
    static Optional<Outcome> holdOfUnresolved(Inputs inputs) {
        return head(inputs)
                .filter(head -> !SecretFiles.areResolved(head.repository()))
                .flatMap(head -> ofHead(inputs));
    }

    private static boolean goesBack(PoolSnapshot pool) {
        String target = pool.request().orElseThrow().target().name();
        return target.equals(pool.target()) || pool.history().isRevert(target);
    }

    private static Optional<Revision.Valid> head(Inputs inputs) {
        return inputs.source().head().filter(Revision.Valid.class::isInstance).map(Revision.Valid.class::cast);
    }
}
