package dev.drover.tests.harness;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.reconciler.web.Chromium;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;

/** Chromium, for one test. Screenshots are left in target/screenshots. */
public final class Browser implements AutoCloseable {
    private static final int PHONE_WIDTH = 360;

    private final ChromeDriver driver = Chromium.start();

    public Browser open(String url) {
        driver.get(url);
        return this;
    }

    public String url() {
        return driver.getCurrentUrl();
    }

    /** The text of the first element that the CSS selector finds, or empty. */
    public String text(String selector) {
        return (String) driver.executeScript("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    public void awaitText(String selector, String... expected) {
        await(selector).untilAsserted(() -> assertThat(text(selector)).contains(expected));
    }

    public void follow(String linkText) {
        driver.findElement(By.linkText(linkText)).click();
    }

    public void click(String selector) {
        await(selector)
                .ignoreExceptions()
                .untilAsserted(
                        () -> driver.findElement(By.cssSelector(selector)).click());
    }

    public String html() {
        return driver.getPageSource();
    }

    /** Takes the whole page at a desk's width and at a phone's, where nothing may reach past the edge. */
    public void screenshots(String name) {
        screenshot(name, 1280);
        screenshot(name + "-phone", PHONE_WIDTH);
        assertThat(driver.executeScript("""
                return [...document.querySelectorAll('main *, header *')]
                    .filter(element => element.getBoundingClientRect().right > arguments[0]).map(element => element.outerHTML).join()""", PHONE_WIDTH)).isEqualTo("");
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    private void screenshot(String name, int width) {
        resize(width, 300);
        resize(width, ((Number) driver.executeScript("return document.documentElement.scrollHeight")).intValue());
        try {
            Files.write(
                    Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
