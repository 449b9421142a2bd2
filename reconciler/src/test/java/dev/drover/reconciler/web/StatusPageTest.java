package dev.drover.reconciler.web;

import static dev.drover.reconciler.overview.Clusters.NEW;
import static dev.drover.reconciler.overview.Clusters.OLD;
import static dev.drover.reconciler.overview.Clusters.SHA;
import static dev.drover.reconciler.overview.Clusters.cluster;
import static dev.drover.reconciler.overview.Clusters.node;
import static dev.drover.reconciler.overview.Clusters.pool;
import static dev.drover.reconciler.overview.Clusters.rollout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.overview.Clusters;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;

/** The page in a real browser. Screenshots are left in target/screenshots. */
@Tag("thorough")
class StatusPageTest {
    private static final LivePool WORKER = pool("worker", false);
    private static ChromeDriver browser;

    private final ServedCluster served = new ServedCluster();

    @BeforeAll
    static void openBrowser() {
        browser = Chromium.start();
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void stop() {
        browser.get("about:blank");
        served.close();
    }

    @Test
    void followsTheRolloutWithoutReloadingAndSaysWhenItNoLongerCan() throws IOException {
        browser.get(served.uri("/commits/" + SHA).toString());
        browser.executeScript("window.firstLoad = true");
        awaitText("Starting");

        served.show(cluster(
                WORKER,
                List.of(node("worker-0", OLD), node("worker-1", OLD)),
                rollout(2, Phase.HELD, "Window", Instant.now().plus(Duration.ofMinutes(210)))));
        awaitText("0 of 2 updated", "because of Window", "in 3 hours", "mend Window", "Live");
        screenshot("held");

        served.show(cluster(
                WORKER, List.of(node("worker-0", NEW), draining("worker-1")), rollout(2, Phase.PROGRESSING, "", null)));
        awaitText("1 of 2 updated", "Draining", "cordoned by Drover");
        assertThat(text()).doesNotContain("because of Window");

        served.lose("cannot connect");
        awaitText("This may be out of date", "cannot connect");

        served.close();
        awaitText("No connection since", "1 of 2 updated");
        assertThat(browser.executeScript("return window.firstLoad")).isEqualTo(true);
    }

    @Test
    void showsHostileTextAsTextAndLoadsNothing() {
        String hostile = "\"'><img src=x onerror=alert(1)></script><script>document.title='taken'</script>";
        PoolRollout failed = rollout(2, Phase.FAILED, hostile, null);
        served.show(cluster(
                WORKER,
                List.of(node("worker-0", OLD)
                        .annotated(NodeAnnotations.REASON, hostile)
                        .annotated(NodeAnnotations.DRIFT, hostile)),
                failed.with(failed.spec()
                        .overridden(new PoolRollout.Waiver(hostile, Clusters.NOW, hostile, List.of(hostile))))));
        browser.manage().logs().get("browser");

        browser.get(served.uri("/").toString());

        awaitText("because of " + hostile, "drift in " + hostile, "overridden by " + hostile, "Live");
        assertThat(browser.findElements(By.cssSelector("img, main script"))).isEmpty();
        assertThat(browser.findElement(By.cssSelector(".tiles li")).getDomAttribute("title"))
                .contains(hostile);
        assertThat(browser.executeScript(
                        "return performance.getEntriesByType('resource').filter(r => r.name !== location.href).length"))
                .isEqualTo(0L);
        assertThat(browser.manage().logs().get("browser").getAll())
                .as("complaints, such as of the Content-Security-Policy")
                .isEmpty();
    }

    @Test
    void fitsFiveThousandNodesOnAScreenWithTheTroubleFirst() throws IOException {
        List<NodeState> nodes = IntStream.range(0, 5000)
                .mapToObj(i ->
                        i >= 1900 && i < 2400 ? draining("worker-" + i) : node("worker-" + i, i < 1900 ? NEW : OLD))
                .collect(Collectors.toCollection(ArrayList::new));
        nodes.set(
                1234,
                draining("worker-1234")
                        .annotated(NodeAnnotations.STATE, NodeAnnotations.DEGRADED)
                        .annotated(NodeAnnotations.REASON, "chronyd.service did not start"));
        nodes.set(4321, nodes.get(4321).withUnschedulable(true));
        served.show(cluster(
                WORKER, nodes, rollout(1, Phase.SUCCEEDED, "", null), rollout(2, Phase.FAILED, "NodeFailed", null)));

        browser.get(served.uri("/").toString());

        awaitText("1899 of 5000 updated", "500 updating", "1 failed", "2600 waiting", "and 490 more");
        assertThat(browser.executeScript("return document.querySelectorAll('.grid i').length"))
                .isEqualTo(5000L);
        assertThat(browser.findElement(By.className("grid")).getSize().getHeight())
                .isBetween(100, 600);
        assertThat(browser.findElement(By.cssSelector(".nodes tr")).getText())
                .contains("worker-1234", "Failed", "chronyd.service did not start");
        screenshot("5000-light");
        String light = browser.findElement(By.tagName("body")).getCssValue("background-color");
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                .isNotEqualTo(light);
        screenshot("5000-dark");
        browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    }

    @Test
    void keepsFocusScrollingAndOpenDetailsThroughAnUpdateAndCopiesACommand() {
        PoolRollout held = rollout(2, Phase.HELD, "Approval", null);
        held = held.with(held.status().explained("Approval", "needs approval", "run: drover approve worker", null))
                .with(held.spec()
                        .summarized(new ChangeSummary(
                                "Ada",
                                "Audit",
                                List.of(new ChangeSummary.Item(
                                        "file", "/etc/a", "added", List.of(), Disruption.REBOOT)),
                                0)));
        served.show(cluster(WORKER, List.of(node("worker-0", OLD)), held));
        browser.get(served.uri("/").toString());
        browser.findElement(By.cssSelector(".changes summary")).click();
        browser.findElement(By.cssSelector(".command button")).click();
        awaitText("Copied");
        assertThat(browser.executeScript("return getSelection().toString()"))
                .isEqualTo("drover approve worker --commit " + SHA.substring(0, 7));
        browser.executeScript("""
   document.styleSheets[0].insertRule('.scroll table { min-width: 3000px }');
   document.querySelector('.scroll').scrollLeft = 200;
   (window.link = document.querySelector('#rollout-worker-r2 a')).focus()""");

        served.show(cluster(
                WORKER,
                List.of(node("worker-0", OLD), node("worker-1", OLD)),
                rollout(1, Phase.SUCCEEDED, "", null),
                held,
                rollout(3, Phase.SUPERSEDED, "", null).with(PoolRolloutSpec.of("infra", 3, SHA, OLD, NEW, false))));
        awaitText("0 of 2 updated", "infra-r3");

        assertThat(
                        browser.executeScript(
                                "return [document.activeElement === window.link, document.querySelector('.scroll').scrollLeft, document.querySelector('.changes').open]"))
                .isEqualTo(List.of(true, 200L, false));
    }

    @Test
    void worksBehindAProxyThatStripsAPrefix() throws IOException {
        served.show(cluster(WORKER, List.of(node("worker-0", NEW))));
        HttpServer proxy = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        proxy.createContext("/drover", exchange -> {
            URLConnection upstream = served.uri(
                            exchange.getRequestURI().getPath().replaceFirst("/drover/?", "/"))
                    .toURL()
                    .openConnection();
            try (exchange;
                    InputStream body = upstream.getInputStream()) {
                exchange.getResponseHeaders().add("Content-Type", upstream.getContentType());
                exchange.sendResponseHeaders(200, 0);
                body.transferTo(exchange.getResponseBody());
            }
        });
        proxy.start();
        try {
            String prefix = "http://127.0.0.1:" + proxy.getAddress().getPort() + "/drover";
            browser.get(prefix);
            browser.findElement(By.linkText(SHA.substring(0, 7))).click();
            assertThat(browser.getCurrentUrl()).isEqualTo(prefix + "/commits/" + SHA);
            browser.findElement(By.linkText("Drover")).click();
            assertThat(browser.getCurrentUrl()).isEqualTo(prefix + "/");
        } finally {
            proxy.stop(0);
        }
    }

    private static NodeState draining(String name) {
        return node(name, OLD)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.WORKING)
                .annotated(NodeAnnotations.DESIRED_DRAIN, "drain-" + NEW)
                .annotated(NodeAnnotations.CORDON, "true")
                .withUnschedulable(true);
    }

    private static void awaitText(String... expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(text()).contains(expected));
    }

    private static String text() {
        return (String) browser.executeScript("return document.body.innerText");
    }

    private static void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }
}
