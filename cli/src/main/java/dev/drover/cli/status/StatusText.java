package dev.drover.cli.status;

import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.text.Text;
import dev.drover.reconciler.overview.NodeView;
import dev.drover.reconciler.overview.Obstacle;
import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.overview.PoolView;
import dev.drover.reconciler.overview.RepositoryView;
import dev.drover.reconciler.overview.RolloutView;
import dev.drover.reconciler.overview.RunningConfig;
import dev.drover.reconciler.overview.StrayNode;
import dev.drover.reconciler.overview.Words;
import dev.drover.reconciler.state.Commits;
import dev.drover.reconciler.state.Pause;
import dev.drover.reconciler.state.PoolPreview;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code drover status} prints. Its length does not grow with the number of nodes. */
record StatusText(Overview overview, Instant now) {
    private static final int NODES_IN_SUMMARY = 5;
    private static final int NODES_IN_DETAIL = 10;

    String cluster() {
        // In Observe mode the pools may not exist yet, and the preview says where their nodes would be.
        Set<String> previewed =
                overview.previews().stream().flatMap(PoolPreview::nodes).collect(Collectors.toSet());
        List<String> paragraphs = new ArrayList<>(List.of(repository(), ChangeText.errors(overview), pools()));
        for (PoolView pool : poolsInOrder()) {
            pool.obstacles().forEach(obstacle -> paragraphs.add(obstacle(pool, obstacle)));
            paragraphs.add(blocked(pool));
            paragraphs.add(nodes(pool, NODES_IN_SUMMARY));
        }
        overview.previews().forEach(preview -> paragraphs.add(ChangeText.preview(preview, NODES_IN_SUMMARY)));
        paragraphs.add(strayNodes(overview.strayNodes().stream()
                .filter(node -> !previewed.contains(node.name()))
                .toList()));
        return join(paragraphs);
    }

    String pool(PoolView pool) {
        Table facts = new Table().row("Pool", pool.name() + ": " + pool.state()).row("Nodes", counts(pool));
        if (!pool.target().isEmpty()) {
            facts.row("Target", pool.target());
        }
        for (RunningConfig group : pool.running()) {
            facts.row(
                    group.equals(pool.running().get(0)) ? "Runs" : "",
                    (group.words() + " " + group.subject()).strip() + " (" + Text.count(group.nodes(), "node") + ")");
        }
        if (pool.present() != null) {
            facts.row("Rollout", rollout(pool.present()));
        }
        if (pool.held() != null) {
            facts.row("Next", rollout(pool.held()));
        }
        pool.reboots().forEach(reboot -> facts.row("Reboot", rollout(reboot)));
        pool.estimate()
                .ifPresent(
                        time -> facts.row("Takes", time + " for the nodes that are left, going by earlier rollouts"));
        if (pool.pause() == Pause.DROVER) {
            facts.row("Pause", "Drover's own; it is lifted when the MCO may go on");
        }
        addFaults(facts);
        List<String> paragraphs = new ArrayList<>(List.of(facts.toString()));
        pool.obstacles().forEach(obstacle -> paragraphs.add(obstacle(pool, obstacle)));
        Optional.ofNullable(pool.held())
                .or(pool::rollout)
                .filter(rollout -> rollout.phase() != PoolRollout.Phase.SUCCEEDED)
                .ifPresent(rollout -> paragraphs.add(ChangeText.changes(rollout)));
        overview.preview(pool.name())
                .ifPresent(preview -> paragraphs.add(ChangeText.preview(preview, NODES_IN_DETAIL)));
        paragraphs.add(blocked(pool));
        paragraphs.add(nodes(pool, NODES_IN_DETAIL));
        paragraphs.add(strayNodes(overview.strayNodes().stream()
                .filter(node -> node.pools().contains(pool.name()))
                .toList()));
        return join(paragraphs);
    }

    private String repository() {
        RepositoryView repository = overview.repository();
        if (repository == null) {
            return "No repository is followed: there is no ConfigRepository named " + ConfigRepository.NAME + ".\n";
        }
        boolean whole = repository.path().isEmpty() || repository.path().equals(".");
        Table facts = new Table()
                .row(
                        "Cluster",
                        repository.clusterName() + " (" + repository.engine() + " engine"
                                + (repository.observing() ? "; observing, so nothing is rolled out)" : ")"))
                .row(
                        "Source",
                        repository.url() + ", branch " + repository.branch()
                                + (whole ? "" : ", path " + repository.path()));
        overview.head()
                .ifPresent(head -> facts.row("Commit", Commits.abbreviate(head.commit()) + " " + head.subject())
                        .row("Status", head.state() + ": " + head.description()));
        if (repository.conditions().isEmpty()) {
            facts.row("Problem", "no reconciler has reported yet; is drover run running?");
        }
        addFaults(facts);
        return facts.toString();
    }

    private void addFaults(Table facts) {
        if (overview.repository() != null) {
            overview.repository()
                    .faults()
                    .forEach(fault -> facts.row(
                            "Problem", fault.type() + " is False (" + fault.reason() + "): " + fault.message()));
        }
    }

    private String pools() {
        if (overview.pools().isEmpty()) {
            return "There are no pools yet.\n";
        }
        Table table = new Table()
                .row("POOL", "STATE", "UPDATED", "UPDATING", "FAILED", "ROLLOUT", "COMMIT", "DISRUPTION", "RUNS");
        for (PoolView pool : poolsInOrder()) {
            PoolView.Counts counts = pool.counts();
            Optional<RolloutView> rollout = pool.rollout()
                    .filter(shown -> shown.phase() != PoolRollout.Phase.SUCCEEDED)
                    .or(() -> pool.reboots().stream().findFirst())
                    .or(pool::rollout);
            table.row(
                    pool.name(),
                    pool.state(),
                    counts.updated() + "/" + counts.nodes() + skipped(counts),
                    counts.updating(),
                    counts.failed(),
                    rollout.map(RolloutView::name).orElse("-"),
                    rollout.map(RolloutView::commit).map(Commits::abbreviate).orElse("-"),
                    rollout.map(one -> one.disruption().toString()).orElse("-"),
                    running(pool));
        }
        return table.toString();
    }

    private List<PoolView> poolsInOrder() {
        return overview.pools().stream()
                .sorted(Comparator.comparing(pool -> !pool.needsPerson()))
                .toList();
    }

    private static String running(PoolView pool) {
        List<String> groups = pool.running().stream()
                .map(group -> group.words() + (pool.running().size() > 1 ? " (" + group.nodes() + ")" : ""))
                .toList();
        return groups.isEmpty() ? "-" : Text.some(groups, 3);
    }

    private static String skipped(PoolView.Counts counts) {
        return counts.skipped() == 0 ? "" : ", " + counts.skipped() + " skipped";
    }

    private static String counts(PoolView pool) {
        PoolView.Counts counts = pool.counts();
        return counts.nodes() == 0
                ? "none"
                : counts.updated() + " of " + counts.nodes() + " updated, " + counts.updating() + " updating, "
                        + counts.waiting() + " waiting, " + counts.failed() + " failed" + skipped(counts) + "; at most "
                        + pool.maxUnavailable() + " unavailable";
    }

    private String rollout(RolloutView rollout) {
        String when = rollout.finishedAt() != null
                ? "ended " + ago(rollout.finishedAt())
                : rollout.startedAt() != null
                        ? "started " + ago(rollout.startedAt())
                        : "asked for " + ago(rollout.requestedAt());
        List<String> facts = new ArrayList<>(
                List.of(rollout.phase().toString(), when, origin(rollout), "disruption " + rollout.disruption()));
        facts.addAll(rollout.steering());
        return rollout.name() + ": " + String.join(", ", facts);
    }

    private static String origin(RolloutView rollout) {
        PoolRollout.Reboot reboot = rollout.reboot();
        if (reboot != null) {
            return rollout.progress().summary() + ", " + (reboot.signalled() ? "" : "by " + reboot.by() + ": ")
                    + reboot.reason();
        }
        return rollout.commit() == null ? "not from Git" : "commit " + Commits.abbreviate(rollout.commit());
    }

    private static String blocked(PoolView pool) {
        Table table = new Table();
        pool.blocked()
                .forEach(node ->
                        table.row(node.node(), "PodDisruptionBudget " + node.budget() + " holds pod " + node.pod()));
        return pool.blocked().isEmpty()
                ? ""
                : "Nodes of " + pool.name() + " whose drain will wait\n"
                        + table.toString().indent(2);
    }

    private String obstacle(PoolView pool, Obstacle obstacle) {
        String rotation = Stream.concat(Stream.ofNullable(pool.present()), Stream.ofNullable(pool.held()))
                .filter(rollout -> rollout.name().equals(obstacle.rollout()))
                .flatMap(rollout -> Stream.ofNullable(rollout.rotation()))
                .map(text -> " (" + text + ")")
                .collect(Collectors.joining());
        String subject =
                obstacle.rollout() == null ? "Pool " + pool.name() : "Rollout " + obstacle.rollout() + rotation;
        Table facts = new Table().row("Why", obstacle.message());
        if (obstacle.until() != null) {
            facts.row(
                    "Until",
                    Words.time(obstacle.until()) + " (in " + Words.span(Duration.between(now, obstacle.until())) + ")");
        } else if (!obstacle.failure()) {
            facts.row("Until", "no set time");
        }
        if (!obstacle.advice().isEmpty()) {
            facts.row(obstacle.failure() ? "To mend" : "To lift", obstacle.advice());
        }
        return new Table().row(subject + (obstacle.failure() ? " has failed: " : " is held: ") + obstacle.rule())
                + facts.toString().indent(2);
    }

    private String nodes(PoolView pool, int most) {
        List<NodeView> notable = pool.notableNodes();
        if (notable.isEmpty()) {
            return "";
        }
        Table table = new Table();
        for (NodeView node : notable.subList(0, Math.min(most, notable.size()))) {
            table.row(
                    node.name(),
                    node.stage(),
                    node.since() == null ? "" : "began " + ago(node.since()),
                    String.join("; ", node.remarks()));
        }
        if (notable.size() <= most) {
            return "Nodes of " + pool.name() + "\n" + table.toString().indent(2);
        }
        String tallies = pool.tallies().isEmpty() ? "" : "in all: " + String.join(", ", pool.tallies()) + "\n";
        return "Nodes of " + pool.name() + "\n" + (table + more(notable.size() - most) + tallies).indent(2);
    }

    private static String strayNodes(List<StrayNode> nodes) {
        if (nodes.isEmpty()) {
            return "";
        }
        Table table = new Table();
        nodes.stream().limit(NODES_IN_SUMMARY).forEach(node -> table.row(node.name(), node.explanation()));
        return "Nodes that no pool updates\n" + (table + more(nodes.size() - NODES_IN_SUMMARY)).indent(2);
    }

    private static String more(int left) {
        return left > 0 ? "and " + left + " more; -o json has them all\n" : "";
    }

    private String ago(Instant time) {
        return Words.span(Duration.between(time, now)) + " ago";
    }

    private static String join(List<String> paragraphs) {
        return paragraphs.stream().filter(paragraph -> !paragraph.isEmpty()).collect(Collectors.joining("\n"));
    }
}
