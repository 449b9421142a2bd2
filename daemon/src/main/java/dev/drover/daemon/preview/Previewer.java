package dev.drover.daemon.preview;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.daemon.cluster.KubeCluster;
import dev.drover.daemon.cluster.ObservedNode;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.update.DryRun;
import dev.drover.model.Checked;
import dev.drover.model.Place;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.load.Manifests;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.model.node.PreviewRequest;
import dev.drover.model.node.PreviewResult;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the controller's {@link PreviewRequest} between updates, and again every few minutes, since hosts change. Not thread-safe. */
public final class Previewer {
    private static final Logger LOG = LoggerFactory.getLogger(Previewer.class);
    private static final Duration REFRESH = Duration.ofMinutes(5);
    private static final Duration RETRY = Duration.ofSeconds(30);

    private record Target(Checked<NodeConfig> config, Checked<DisruptionPolicy> policy) {}

    private final KubeCluster cluster;
    private final Host host;
    private final Clock clock;

    /** The request, and the config that the node ran when it was answered. */
    private String question = "";

    private Optional<Target> target = Optional.empty();
    private Optional<PreviewResult> result = Optional.empty();
    private Instant due = Instant.MIN;

    public Previewer(KubeCluster cluster, Host host, Clock clock) {
        this.cluster = cluster;
        this.host = host;
        this.clock = clock;
    }

    /** What is in its way is waited out, and never reported as a fault of the node. */
    public void step() {
        try {
            ObservedNode node = cluster.node();
            String asked = node.get(NodeAnnotations.PREVIEW) + " " + node.get(NodeAnnotations.CURRENT_CONFIG);
            if (!asked.equals(question)) {
                question = asked;
                target = Optional.empty();
                result = Optional.empty();
                due = Instant.MIN;
            }
            Optional<PreviewRequest> request = PreviewRequest.parse(node.get(NodeAnnotations.PREVIEW));
            if (request.isPresent() && !(node.phase() instanceof NodePhase.Updating)) {
                answer(request.get(), node);
            }
        } catch (Unavailable e) {
            LOG.debug("The preview has to wait: {}", e.getMessage());
            result = Optional.empty();
        }
    }

    private void answer(PreviewRequest request, ObservedNode node) throws Unavailable {
        if (!clock.instant().isBefore(due)) {
            due = clock.instant().plus(RETRY);
            if (target.isEmpty()) {
                target = fetch(request);
            }
            result = target.map(found -> compare(request, found));
            if (result.filter(found -> found.outcome() != PreviewResult.Outcome.UNKNOWN)
                    .isPresent()) {
                due = clock.instant().plus(REFRESH);
            }
        }
        Optional<String> answer = result.map(found -> found.answering(request));
        if (answer.isPresent() && !node.is(NodeAnnotations.PREVIEW_RESULT, answer.get())) {
            try {
                cluster.annotate(node, Map.of(NodeAnnotations.PREVIEW_RESULT, answer.get()));
            } catch (Unavailable e) {
                due = clock.instant().plus(RETRY);
                throw e;
            }
        }
    }

    /** Empty unless the carrier is there, and is for this request. */
    private Optional<Target> fetch(PreviewRequest request) throws Unavailable {
        return cluster.machineConfig(request.carrier())
                .filter(carrier -> annotation(carrier, PreviewRequest.REQUEST).equals(request.toString()))
                .map(carrier ->
                        new Target(KubeCluster.effectOf(carrier), policy(annotation(carrier, PreviewRequest.POLICY))));
    }

    private PreviewResult compare(PreviewRequest request, Target found) {
        if (found.config().value().isEmpty()) {
            return PreviewResult.refuses(List.of(found.config().errorSummary()));
        }
        if (found.policy().value().isEmpty()) {
            return PreviewResult.unknown(
                    "the node disruption policy is invalid: " + found.policy().errorSummary());
        }
        try {
            return DryRun.of(
                    host,
                    request.target(),
                    found.config().value().get(),
                    found.policy().value().get());
        } catch (IOException e) {
            return PreviewResult.unknown(String.valueOf(e.getMessage()));
        }
    }

    private static Checked<DisruptionPolicy> policy(String text) {
        try {
            return new ObjectMapper().readTree(text) instanceof ObjectNode object
                    ? Manifests.disruptionPolicy(object)
                    : Checked.of(DisruptionPolicy.DEFAULT, List.of());
        } catch (JsonProcessingException e) {
            return Checked.failed(List.of(Place.of(PreviewRequest.POLICY).error("it is not JSON", "")));
        }
    }

    private static String annotation(ObjectNode object, String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }
}
