package dev.drover.tests.simulation;

import dev.drover.model.config.Repository;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commits that were pushed. */
final class Branch {
    record Push(Revision revision, Tree tree, Instant at) {}

    private final List<Push> pushes = new ArrayList<>();
    private final Map<Tree, Repository> loaded = new HashMap<>();
    private final Rules rules;
    private final Chance chance;
    private final boolean withSecret;

    Branch(Rules rules, Chance chance, boolean withSecret) {
        this.withSecret = withSecret;
        this.rules = rules;
        this.chance = chance;
        push(Tree.FIRST);
    }

    Push head() {
        return pushes.get(pushes.size() - 1);
    }

    Push find(String sha) {
        return pushes.get(Integer.parseInt(sha));
    }

    Optional<Repository> read(String sha) {
        return find(sha).revision instanceof Revision.Valid valid ? Optional.of(valid.repository()) : Optional.empty();
    }

    void push(Tree tree) {
        chance.note("push " + pushes.size() + " " + tree);
        pushes.add(new Push(
                new Revision.Valid(nextCommit(), loaded.computeIfAbsent(tree, unused -> tree.load(rules, withSecret))),
                tree,
                chance.instant()));
    }

    void revert() {
        push(pushes.stream()
                .map(Push::tree)
                .filter(tree -> !tree.equals(head().tree))
                .reduce((earlier, later) -> later)
                .orElse(Tree.FIRST));
    }

    void pushInvalid() {
        chance.note("push " + pushes.size() + " invalid");
        pushes.add(new Push(
                new Revision.Rejected(nextCommit(), "InvalidConfig", "bad.yaml:1: broken"),
                head().tree,
                chance.instant()));
    }

    /** A bad merge. No one approves it, so the last tree is still the one that counts. */
    void pushEmpty() {
        chance.note("push " + pushes.size() + " empty");
        pushes.add(new Push(new Revision.Valid(nextCommit(), Repository.EMPTY), head().tree, chance.instant()));
    }

    static boolean isEmpty(Revision revision) {
        return revision instanceof Revision.Valid valid
                && valid.repository().manifests().isEmpty();
    }

    /** The tree of the head that a pass was given, if its configs and its policy count. */
    Optional<Tree> askedIn(Inputs inputs) {
        return inputs.source()
                .head()
                .filter(head -> head instanceof Revision.Valid && !isEmpty(head))
                .map(head -> find(head.commit().sha()).tree);
    }

    SourceState fetch(ConfigRepository.@Nullable Applied applied) {
        return new SourceState(
                Optional.of(new Outcome(true, "Fetched", "")),
                Optional.of(head().revision),
                Optional.ofNullable(applied).map(record -> (Revision.Valid) find(record.commit()).revision));
    }

    private Revision.Commit nextCommit() {
        return new Revision.Commit(Integer.toString(pushes.size()), "", "a change");
    }
}
