package dev.drover.reconciler.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.config.Pool;
import dev.drover.model.config.Repository;
import dev.drover.model.effect.Content;
import dev.drover.model.load.Loader;
import dev.drover.model.load.MemoryTree;
import dev.drover.model.plan.Plan;
import dev.drover.model.plan.PlanJson;
import dev.drover.model.plan.PlanMarkdown;
import dev.drover.model.plan.PlanText;
import dev.drover.model.plan.PoolPlan;
import dev.drover.model.secret.Secrecy;
import dev.drover.model.text.Palette;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangePlannerTest {
    /** A Friday. */
    private static final Instant NOW = Instant.parse("2026-03-06T12:00:00Z");

    private static String config(String name, String role, String spec) {
        return "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: %s, labels: {machineconfiguration.openshift.io/role: %s}}, spec: {%s}}"
                .formatted(name, role, spec);
    }

    private static String ignition(String body) {
        return config("a", "worker", "config: {ignition: {version: 3.4.0}, " + body + "}");
    }

    private static String entry(String path, String text, String more) {
        return "{path: '%s', %s contents: {source: 'data:;base64,%s'}}"
                .formatted(
                        path,
                        more,
                        Base64.getEncoder().encodeToString(Content.of(text).bytes()));
    }

    private static String file(String path, String text) {
        return ignition("storage: {files: [" + entry(path, text, "") + "]}");
    }

    private static String policy(String spec) {
        return "{apiVersion: drover.dev/v1, kind: RolloutPolicy, metadata: {name: p}, spec: {" + spec + "}}";
    }

    private static Checked<Repository> load(List<String> objects) {
        return Loader.load(
                new MemoryTree().file("a.yaml", "---\n" + String.join("\n---\n", objects)), "", EngineKind.OPENSHIFT);
    }

    private static Plan plan(List<String> base, List<String> proposed) {
        return plan(base, proposed, Secrecy.HIDE);
    }

    private static Plan plan(List<String> base, List<String> proposed, Secrecy secrecy) {
        return ChangePlanner.offline(
                load(base).value().orElseThrow(), load(proposed), EngineKind.OPENSHIFT, NOW, secrecy);
    }

    private static String everyForm(Plan plan) {
        return PlanText.of(plan, Palette.PLAIN) + PlanMarkdown.of(plan) + PlanJson.of(plan);
    }

    @Test
    void doesNotCallAChangeForAnotherToolHarmless() {
        String kubelet =
                "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods}, spec: {kubeletConfig: {maxPods: 1}}}";

        Plan plan = plan(List.of(kubelet), List.of(kubelet.replace("maxPods: 1", "maxPods: 2")));

        assertThat(plan.headline())
                .isEqualTo("Drover changes no node; whoever applies KubeletConfig pods may reboot nodes");
        assertThat(plan.notes()).containsExactly("Changes KubeletConfig pods: kubeletConfig");
        assertThat(plan(List.of(kubelet), List.of(kubelet)).headline()).isEqualTo("Changes no node");
    }

    @Test
    void aKubeletConfigThatDroverAppliesRebootsThePoolsThatItSelects() {
        String kubelet =
                "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods}, spec: {machineConfigPoolSelector: {matchLabels: {%s: ''}}, kubeletConfig: {maxPods: 500}}}";
        String forMasters = kubelet.formatted(Pool.NAME_LABEL_PREFIX + "master");
        assertThat(handingOver(List.of(), forMasters).headline()).isEqualTo("Reboots the master nodes");
        assertThat(handingOver(List.of(forMasters), forMasters).pools()).isEmpty();

        Plan byOwnLabel = handingOver(List.of(), kubelet.formatted("custom-kubelet"));
        assertThat(byOwnLabel.headline()).isEqualTo("Reboots the worker nodes");
        assertThat(byOwnLabel.problems()).singleElement().asString().contains("selects no pool in this repository");
    }

    private static Plan handingOver(List<String> base, String kubeletConfig) {
        MemoryTree tree = new MemoryTree()
                .file("a.yaml", kubeletConfig)
                .file("drover.yaml", "{apiVersion: drover.dev/v1, kind: Sources, spec: {kinds: [KubeletConfig]}}");
        return ChangePlanner.offline(
                load(base).value().orElseThrow(),
                Loader.load(tree, "", EngineKind.OPENSHIFT),
                EngineKind.OPENSHIFT,
                NOW,
                Secrecy.HIDE);
    }

    @Test
    void aRenameRebootsIfItTakesAnExtensionPastAnotherConfigs() {
        String fixed = config("m", "worker", "extensions: [kerberos]");
        List<String> base = List.of(config("a", "worker", "extensions: [usbguard, ipsec]"), fixed);
        assertThat(plan(base, List.of(config("b", "worker", "extensions: [ipsec, usbguard]"), fixed))
                        .headline())
                .isEqualTo("Changes no node");
        assertThat(plan(base, List.of(config("z", "worker", "extensions: [usbguard, ipsec]"), fixed))
                        .headline())
                .isEqualTo("Reboots the worker nodes");
    }

    @Test
    void predictsHoldsFromTheMergedPolicyForTheWholeCommit() {
        String manual = policy("pools: [worker], approval: Manual");
        String master = config("m", "master", "kernelArguments: [quiet]");

        assertThat(plan(List.of(manual), List.of(file("/etc/a", "1"))).headline())
                .isEqualTo("Reboots the worker nodes; loosens the policy, and so removes the hold \"needs approval\"");
        assertThat(plan(List.of(), List.of(manual, master, file("/etc/a", "1"))).pools())
                .extracting(pool -> pool.name() + " " + pool.verdict().rule())
                .containsExactly("master Approval", "worker Approval");
    }

    @Test
    void aHoldThatANewOneHidesIsNotSaidToBeRemoved() {
        String freeze = "freezes: [{from: '2020-01-01T00:00:00Z', until: '2099-01-01T00:00:00Z'}]";

        Plan plan = plan(List.of(policy(freeze)), List.of(policy(freeze + ", approval: Manual"), file("/etc/a", "1")));

        assertThat(plan.headline()).isEqualTo("Reboots the worker nodes, held: needs approval");
    }

    @Test
    void showsEachChangeOnceWithItsCauseAndAHint() {
        String infra = config("i", "infra", "");
        Plan plan = plan(
                List.of(infra, ignition("storage: {files: [" + entry("/etc/a", "1\n2\n3\n", "") + "]}")),
                List.of(
                        infra,
                        ignition(
                                "storage: {files: [" + entry("/etc/a", "1\ntwo\n3", "mode: 0755, user: {name: core},")
                                        + "]},"
                                        + " systemd: {units: [{name: a.service, enabled: true, dropins: [{name: x.conf, contents: \"[Unit]\\n\"}]}]},"
                                        + " passwd: {users: [{name: core, sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICn5Ej4FvtIQJEic+/JcSfxZn9upIxqIj9UtLj9lzOVk ops]}]}")));

        assertThat(PlanText.of(plan, Palette.PLAIN)).isEqualTo("""
            Reboots the worker and infra nodes

            Pool worker: reboot
              Caused by: /etc/a and a.service
              Policy: admitted
              Hint: a node disruption policy for /etc/a and a.service would avoid the reboot

              /etc/a changed (reboot)
                mode rw-r--r-- -> rwxr-xr-x
                owner root:root -> core:root
                --- /etc/a
                +++ /etc/a
                @@ -1,3 +1,3 @@
                 1
                -2
                -3
                +two
                +3
                \\ No newline at end of file

              a.service added (reboot)
                enabled true
                drop-in x.conf added
                --- /dev/null
                +++ /etc/systemd/system/a.service.d/x.conf
                @@ -0,0 +1,1 @@
                +[Unit]

              user core added (none)
                adds key ssh-ed25519 SHA256:fH/fNx+81z/fXN4xxiTDERl3LvnMqqvfgbFeUOkMps8 ops

            Pool infra: reboot
              Caused by: /etc/a and a.service
              Policy: admitted
              Hint: a node disruption policy for /etc/a and a.service would avoid the reboot
              /etc/a changed (reboot), as in worker
              a.service added (reboot), as in worker
              user core added (none), as in worker

            If these need no reboot, add this to the spec of the MachineConfiguration named cluster:
              nodeDisruptionPolicy:
                files:
                  - path: /etc/a
                    actions: [{type: Restart, restart: {serviceName: "<the service that reads it>"}}]
                units:
                  - name: a.service
                    actions: [{type: DaemonReload}, {type: Restart, restart: {serviceName: a.service}}]
            """);
    }

    @Test
    void kernelArgumentsGetNoHintAndTheirOrderIsNamed() {
        PoolPlan pool = plan(
                        List.of(config("a", "worker", "kernelArguments: [a, b, gone]")),
                        List.of(config("a", "worker", "kernelArguments: [b, a, new]")))
                .pools()
                .get(0);
        assertThat(pool.hint()).isEmpty();
        assertThat(pool.items().get(0).details()).containsExactly("removes gone", "adds new", "the order changes");
    }

    @Test
    void aNewPoolIsComparedWithWorker() {
        Plan plan = plan(
                List.of(file("/etc/a", "")),
                List.of(file("/etc/a", ""), config("g", "gpu", "kernelArguments: [iommu=pt]")));
        assertThat(plan.pools())
                .extracting(pool -> pool.name() + " " + pool.causes())
                .containsExactly("gpu [kernel arguments]");
    }

    @Test
    void aChangeCannotPermitItself() {
        Plan plan = plan(List.of(policy("forbid: {paths: [/etc/ssh]}")), List.of(file("/etc/ssh/sshd_config", "")));
        assertThat(plan.ok()).isFalse();
        assertThat(plan.headline())
                .isEqualTo("Cannot be applied: policy p forbids /etc/ssh/sshd_config on pool worker");
        assertThat(plan.loosenings()).containsExactly("the path /etc/ssh is no longer forbidden (all pools)");
        assertThat(plan.notes()).containsExactly("Removes RolloutPolicy p");
    }

    @Test
    void aHoldIsNoObjectionAndTheHeadlineSaysUntilWhen() {
        String window = policy("windows: [{start: '0 22 * * 1-4', duration: 6h}]");
        Plan plan = plan(List.of(window), List.of(window, file("/etc/a", "")));
        assertThat(plan.ok()).isTrue();
        assertThat(plan.headline()).isEqualTo("Reboots the worker nodes, from Mon 22:00 UTC");
        assertThat(PlanJson.of(plan).at("/pools/0/verdict/until").asText()).isEqualTo("2026-03-09T22:00:00Z");
    }

    @Test
    void removingMostConfigsNeedsApproval() {
        List<String> base = Stream.of("a", "b", "c")
                .map(name -> config(name, "worker", "kernelArguments: [" + name + "]"))
                .toList();
        assertThat(plan(base, List.of()).headline()).isEqualTo("Reboots the worker nodes, held: needs approval");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        settle: 30s                                         | settle: 0s                                          | settle drops from 30s to 0s
        rateLimit: {rollouts: 4}                            | rateLimit: {per: 0s}                                | the rate limit of 4 per 6h
        flapping: {within: 3h}                              | flapping: {within: 2h}                              | flapping.within drops
        progressDeadline: 10m                               | progressDeadline: 0s                                | progressDeadline of 10m
        canary: {soak: 1h}                                  | canary: {soak: 1h, nodes: 5}                        | the canary of 1 node
        approval: Manual                                    | approval: Manual, pools: [master]                   | approval is no longer needed (worker)
        windows: [{start: '0 2 * * *', duration: 1h}]       | windows: [{start: '0 2 * * *', duration: 9h}]       | windows are widened
        requireStatuses: [drover/staging]                   | requireStatuses: []                                 | drover/staging is no longer required
        freezes: [{from: 2026-04-01T00:00:00Z, until: 2026-05-01T00:00:00Z}] | freezes: []                        | the freeze until 2026-05-01
        """)
    void pointsOutALooseningButNotItsReverse(String strict, String loose, String words) {
        Plan plan = plan(List.of(policy(strict)), List.of(policy(loose)));
        assertThat(plan.loosenings()).singleElement().asString().contains(words);
        assertThat(plan.headline()).isEqualTo("Changes no node; loosens the policy");
        assertThat(plan(List.of(policy(loose)), List.of(policy(strict))).loosenings())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        confirmWithin: 15m                               | confirmWithin: 0s         | confirmWithin of 15m
        verify: {stableFor: 1m}                          | verify: {stableFor: 0s}   | verify.stableFor drops
        settle: 30s                                      | verify: {ignoreUnits: [a.service]} | a.service is ignored
        topology: {key: rack}                            | settle: 30s               | topology of rack
        hooks: [{name: a, when: AfterDrain, cronJob: a}] | hooks: []                 | the hook a
        drain: {waitFor: {matchLabels: {a: b}}}          | drain: {timeout: 1m}      | drain.waitFor
        drain: {force: false}                            | drain: {force: true}      | no controller
        canary: {ramp: true}                             | settle: 30s               | the ramp
        calendarBinds: Restart                           | calendarBinds: Drain      | calendarBinds rises
        requireStatuses: [a], promotionDelay: 1h         | requireStatuses: [a]      | promotionDelay drops
        """)
    void soItDoesForTheRulesOnSingleNodes(String strict, String loose, String words) {
        Function<String, Repository> with =
                fields -> Loader.load(new MemoryTree().file("p.yaml", policy(fields)), "", EngineKind.BUILTIN)
                        .value()
                        .orElseThrow();

        assertThat(PolicyLoosenings.between(with.apply(strict), with.apply(loose), Instant.EPOCH))
                .singleElement()
                .asString()
                .contains(words);
        assertThat(PolicyLoosenings.between(with.apply(loose), with.apply(strict), Instant.EPOCH))
                .isEmpty();
    }

    @Test
    void noFormShowsASecret() {
        Function<String, List<String>> with = secret -> List.of(
                ignition("storage: {files: ["
                        + entry("/etc/k", "-----BEGIN EC PRIVATE KEY-----\n" + secret + "\n", "") + ", "
                        + entry("/etc/p", "{\"auths\": {\"q\": {\"auth\": \"" + secret + "\"}}}", "") + ", "
                        + entry("/etc/env", "A=1\nAPI_TOKEN=" + secret + "\n", "") + "]},"
                        + " systemd: {units: [{name: a.service, contents: '# $6$salt$" + secret
                        + "'}]}, passwd: {users: [{name: core, passwordHash: " + secret + "}]}"),
                config("b", "worker", "kernelArguments: [rd.iscsi.password=" + secret + "]"));
        assertThat(everyForm(plan(with.apply("S3CRETS3CRETold"), with.apply("S3CRETS3CRETnew"))))
                .contains(
                        "holds a private key",
                        "holds a pull secret",
                        "holds a password hash",
                        "password hash changed",
                        "API_TOKEN=<hidden>")
                .doesNotContain("S3CRET");
        assertThat(everyForm(plan(with.apply("S3CRETS3CRETold"), with.apply("S3CRETS3CRETnew"), Secrecy.SHOW)))
                .contains(
                        "+S3CRETS3CRETnew",
                        "+API_TOKEN=S3CRETS3CRETnew",
                        "changed: S3CRETS3CRETnew",
                        "iscsi.password=S3CRETS3CRETnew")
                .doesNotContain("<hidden>", "not shown");
    }

    @ParameterizedTest
    @CsvSource({"0600, 0600", "0640, 0644", "0644, 0750", ", 0400", "0600, "})
    void aFileThatOthersMayNotReadBeforeOrAfterShowsOnlyThatItChanged(String modeBefore, String modeAfter) {
        BiFunction<String, String, List<String>> with = (mode, text) -> mode == null
                ? List.of()
                : List.of(ignition("storage: {files: [" + entry("/etc/a", text, "mode: " + mode + ",") + "]}"));
        List<String> before = with.apply(modeBefore, "walnut one\n");
        List<String> after = with.apply(modeAfter, "walnut two\n");
        assertThat(everyForm(plan(before, after)))
                .contains("/etc/a", "its mode keeps it from other users")
                .doesNotContain("walnut");
        assertThat(everyForm(plan(before, after, Secrecy.SHOW))).contains("walnut");
    }

    @Test
    void usersTextStaysText() {
        Plan plan = plan(List.of(), List.of(file("/etc/@all`<b>", "```\n\033[2J@all\n/merge\n")));
        assertThat(everyForm(plan)).doesNotContain("\033");
        String markdown = PlanMarkdown.of(plan);
        assertThat(markdown).contains("````diff\n", "+\\x1b[2J@all\n+/merge\n````\n");
        assertThat(markdown.replaceAll("(?s)````.*?````|\\n```yaml\\n.*?\\n```\\n|`` .*? ``", ""))
                .doesNotContain("@all", "<b>", "/merge");
    }

    @Test
    void markdownFitsAnyForgeAndLeavesNoBlockOpen() {
        String files = IntStream.range(0, 40)
                .mapToObj(index -> entry("/etc/" + index, "a line of text\n".repeat(1000), ""))
                .collect(Collectors.joining(", "));
        String markdown = PlanMarkdown.of(plan(List.of(), List.of(ignition("storage: {files: [" + files + "]}"))));
        assertThat(markdown)
                .startsWith("**Reboots the worker nodes**\n")
                .hasSizeBetween(40_000, PlanMarkdown.MOST_CHARACTERS)
                .contains("more lines not shown", "does not fit");
        assertThat(markdown.lines().filter(line -> line.startsWith("```")).count())
                .isEven();
    }

    @Test
    void anInvalidChangeIsAPlanOfItsErrors() {
        Plan plan = plan(List.of(), List.of(file("etc/a", "")));
        assertThat(plan.ok()).isFalse();
        assertThat(PlanMarkdown.of(plan))
                .startsWith("**Invalid: a.yaml:")
                .contains("### Errors", "Fix: start it with /");
    }

    @Test
    void showsOnlyTheReferenceOfASecretAndNotWhatItReplaces() {
        String reference =
                ignition("storage: {files: [{path: /etc/login, mode: 0644, contents: {source: 'secret:login/key'}}]}");

        Plan plan = plan(List.of(file("/etc/login", "hunter2")), List.of(reference));

        assertThat(everyForm(plan))
                .contains("content: (not shown) -> secret:login/key")
                .doesNotContain("hunter2");
        assertThat(everyForm(plan(List.of(reference), List.of(reference.replace("/key", "/next")), Secrecy.SHOW)))
                .contains("content: secret:login/key -> secret:login/next");
    }

    @Test
    void theAdvisedEntriesAvoidTheRebootOnceTheUnknownServiceIsFilledIn() {
        String config = ignition("storage: {files: ["
                + Stream.of("/etc/sysctl.d/a.conf", "/etc/sysctl.d/b.conf", "/etc/chrony-x", "/etc/a: #b")
                        .map(path -> entry(path, "x", ""))
                        .collect(Collectors.joining(", "))
                + "]}, systemd: {units: [{name: a.service, dropins: [{name: a.conf, contents: '[Service]'}]}]}");
        Plan plan = plan(List.of(), List.of(config));
        String text = PlanText.of(plan, Palette.PLAIN);
        String pasted =
                "apiVersion: operator.openshift.io/v1\nkind: MachineConfiguration\nmetadata: {name: cluster}\nspec:\n"
                        + text.substring(text.indexOf("  nodeDisruptionPolicy:"));

        assertThat(pasted).containsOnlyOnce("/etc/sysctl.d");
        assertThat(PlanMarkdown.of(plan)).contains("```yaml\nnodeDisruptionPolicy:\n");
        assertThat(load(List.of(config, pasted)).errorSummary()).contains("the service that reads it");
        Plan advised = plan(List.of(), List.of(config, pasted.replace("<the service that reads it>", "app.service")));
        assertThat(advised.pools().get(0).actions())
                .containsExactly(
                        "daemon-reload", "restart app.service", "restart systemd-sysctl.service", "restart a.service");
        assertThat(everyForm(advised)).doesNotContain("If these need no reboot");
    }

    @Test
    void noRestartIsAdvisedThatWouldDegradeANodeOfTheMco() {
        String running = ignition(
                "systemd: {units: [{name: a.service, enabled: true, contents: \"[Service]\\nExecStart=/bin/a\\n[Install]\\nWantedBy=multi-user.target\"}]}");
        String masked = ignition("systemd: {units: [{name: b.service, mask: true}]}");

        assertThat(everyForm(plan(List.of(running), List.of(masked))))
                .contains("a.service removed")
                .doesNotContain("serviceName");
    }
}
