package dev.drover.model.kind;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The repository that a cluster follows. There is one, named {@value #NAME}. */
public record ConfigRepository(String resourceVersion, long generation, Spec spec, Status status) {
    public static final String NAME = "cluster";

    /** The CRD fills in {@code branch}, {@code path}, {@code interval}, {@code clusterName} and {@code mode}. */
    public record Spec(
            String url,
            String branch,
            String path,
            String interval,
            @Nullable SecretRef secretRef,
            String clusterName,
            Mode mode,
            @Nullable SecretHolder verify,
            @Nullable Forge forge,
            @Nullable SecretHolder webhook,
            @Nullable String externalUrl,
            @JsonProperty("notify") List<Receiver> receivers) {}

    /** Where notifications go. The CRD fills in {@code events}. */
    public record Receiver(ReceiverKind kind, SecretRef secretRef, List<String> events) {
        /** Such as "Slack.chat". No two receivers share it. */
        public String id() {
            return kind + "." + secretRef.name();
        }
    }

    public enum ReceiverKind {
        SLACK("Slack"),
        TEAMS("Teams"),
        WEBHOOK("Webhook");

        private final String label;

        ReceiverKind(String label) {
            this.label = label;
        }

        @JsonValue
        @Override
        public String toString() {
            return label;
        }
    }

    public enum Mode {
        @JsonProperty("Apply")
        APPLY,
        @JsonProperty("Observe")
        OBSERVE
    }

    public record SecretHolder(SecretRef secretRef) {}

    public record Forge(
            ForgeKind kind,
            @Nullable String apiUrl,
            @Nullable SecretRef secretRef) {}

    public enum ForgeKind {
        @JsonProperty("GitHub")
        GITHUB,
        @JsonProperty("GitLab")
        GITLAB,
        @JsonProperty("Gitea")
        GITEA,
        @JsonProperty("Notes")
        NOTES
    }

    /**
     * What Drover has made of the repository.
     *
     * @param engine {@code builtin} or {@code openshift}; empty before the reconciler's first pass
     * @param commits the heads that Drover has seen, newest first; commit statuses are copied from here
     */
    public record Status(
            long observedGeneration,
            String engine,
            List<Condition> conditions,
            @Nullable Applied applied,
            List<CommitReport> commits) {
        public static final String SOURCE_READY = "SourceReady";
        public static final String CONFIG_VALID = "ConfigValid";
        public static final String STATUSES_REPORTED = "StatusesReported";
        public static final String NOTIFICATIONS_SENT = "NotificationsSent";
        /** The reason of Degraded while a failed or soaking rollout keeps a cluster upgrade waiting. */
        public static final String UPGRADE_BLOCKED = "UpgradeBlocked";

        public static final String DEGRADED = "Degraded";
        public static final Status NONE = new Status(0, "", List.of(), null, List.of());
    }

    /**
     * The commit whose objects belong in the cluster. It is recorded before the first of them is written.
     *
     * @param complete whether all of them have been written, but for the deferred ones
     * @param deferred those that wait because they reach only pools that are held, each as "KIND NAME"
     */
    public record Applied(String commit, String path, boolean complete, List<String> deferred) {}
}
