package dev.drover.cli.steer;

import dev.drover.model.text.Text;
import dev.drover.policy.Rule;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "override",
        description = "Lifts the holds on one rollout of a pool.",
        footer =
                "%nWithout --rule it lifts timing holds, approval and required statuses. It lifts healthChecks and canary only by name,"
                        + " and never a denial, a pause, a limit on unavailable nodes or the control-plane rule.")
public final class OverrideCommand extends PoolCommand {

    @Option(
            names = "--reason",
            converter = Reason.class,
            required = true,
            paramLabel = "TEXT",
            description = "Why. It is kept in the rollout's history.")
    private String reason;

    @Option(
            names = "--rule",
            paramLabel = "NAME",
            completionCandidates = RuleNames.class,
            description = "Lifts only this rule; may be repeated. One of: ${COMPLETION-CANDIDATES}.")
    private List<String> rules = new ArrayList<>();

    @Option(
            names = "--rollout",
            paramLabel = "NAME",
            description = "The PoolRollout, where a config and a reboot both wait.")
    private @Nullable String rollout;

    static final class RuleNames implements Iterable<String> {
        static final List<String> ALL = Rule.overrideNames(List.of(Rule.values()));

        @Override
        public Iterator<String> iterator() {
            return ALL.iterator();
        }
    }

    @Override
    public void run() {
        for (String rule : rules) {
            if (!RuleNames.ALL.contains(rule)) {
                throw new ParameterException(
                        command.commandLine(),
                        "an override lifts no rule " + Text.quote(rule) + "; it takes "
                                + String.join(", ", RuleNames.ALL));
            }
        }
        super.run();
    }

    @Override
    Intervention decide(Caller caller) {
        return steering(caller).override(reason, Rule.liftedBy(rules), Optional.ofNullable(rollout));
    }
}
