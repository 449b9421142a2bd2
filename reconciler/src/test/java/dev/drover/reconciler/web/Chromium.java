package dev.drover.reconciler.web;

import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Starts Chromium, headless. If it or its driver is not on PATH, Selenium fetches Chrome for Testing. */
public final class Chromium {
    private Chromium() {}

    public static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,1000");
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        onPath("chromium", "chromium-browser", "google-chrome").ifPresent(options::setBinary);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService.Builder driver = new ChromeDriverService.Builder();
        onPath("chromedriver").ifPresent(driver::usingDriverExecutable);
        System.setProperty("SE_AVOID_STATS", "true");
        try {
            return new ChromeDriver(driver.build(), options);
        } catch (WebDriverException e) {
            throw new AssertionError(
                    "Cannot start a browser for the status page. Put chromium and chromedriver on PATH; on Debian: apt-get install chromium chromium-driver",
                    e);
        }
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
    }
}
