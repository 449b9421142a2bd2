package dev.drover.reconciler.web;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.SecretRef;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.ClusterState;
import java.util.Optional;

/** What the web server needs of the reconciler that it is part of. */
public interface Replica {
    /** Known once the cluster has been read. */
    EngineKind engine();

    /** Empty until the cluster has been read. */
    Optional<ClusterState> cluster();

    /** Empty until the log has been read. */
    Optional<ActivityLog> activity();

    /** Why that state is not being kept up to date just now. */
    Optional<String> outage();

    boolean leading();

    /** False when only a restart will help. An outage of the API server is not such a case. */
    boolean healthy();

    /** One key of a Secret as it is now, or empty when either is missing. */
    Optional<String> secret(SecretRef secret, String key) throws AccessException;

    /** Has the leader, whichever replica that is, fetch the branch and review the pull requests now. */
    void requestSync();
}
