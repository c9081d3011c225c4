package haizea.it.web;

import haizea.it.support.Waiting;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Parts of the page are named by CSS selectors, and waited for. */
final class Browser implements AutoCloseable {
    private static final int MOST_TAB_STOPS = 60;

    private final ChromeDriver driver;

    /** With both paths given, Selenium downloads nothing. */
    Browser(Path home) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--window-size=1440,1000",
                        "--user-data-dir=" + home.resolve("profile"),
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setScriptTimeout(Duration.ofMinutes(3));
        // The tests' certificates are self-signed.
        options.setAcceptInsecureCerts(true);

        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .withEnvironment(Map.of("HOME", home.toString(), "TZ", "UTC"))
                        .build(),
                options);
    }

    /** Maven counts skipped tests but does not print why. */
    static boolean isInstalled() {
        boolean isInstalled =
                onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
        if (!isInstalled) {
            System.err.println("The web page's tests are skipped: they need chromium and chromedriver on the PATH.");
        }
        return isInstalled;
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .map(Path::toFile);
    }

    /** Loads the page of the server at this address. */
    void open(String serverUrl) {
        driver.get("about:blank");
        // Reading the log empties it of what the last page said when its server went.
        errors();
        driver.get(serverUrl);
    }

    void open(Path file) {
        driver.get(file.toUri().toString());
    }

    void reload() {
        driver.navigate().refresh();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    boolean shows(String selector) {
        return (Boolean) run("return document.querySelector(arguments[0])?.checkVisibility() ?? false", selector);
    }

    /** Empty if it is missing or hidden. */
    String text(String selector) {
        return (String) run(
                "const it = document.querySelector(arguments[0]); return it?.checkVisibility() ? it.innerText : ''",
                selector);
    }

    void await(String selector) throws Exception {
        Waiting.until("the page shows " + selector, () -> shows(selector));
    }

    void awaitText(String selector, String part) throws Exception {
        try {
            Waiting.until(selector + " says " + part, () -> text(selector).contains(part));
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\n" + text("body") + "\n" + errors(), e);
        }
    }

    private WebElement find(String selector) throws Exception {
        await(selector);
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) throws Exception {
        Waiting.until(selector + " is clicked", () -> {
            try {
                find(selector).click();
                return true;
            } catch (StaleElementReferenceException replacedByRefresh) {
                return false;
            }
        });
    }

    void type(String selector, String text) throws Exception {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    /** For dates, whose keys depend on the locale, and lists, whose popup is not part of the page. */
    void set(String selector, String value) throws Exception {
        run(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
                find(selector),
                value);
    }

    void pointNearTop(String selector) throws Exception {
        WebElement target = find(selector);
        new Actions(driver)
                .moveToElement(target, 0, 20 - target.getSize().getHeight() / 2)
                .moveByOffset(1, 0)
                .perform();
    }

    /** Sends keys to whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    boolean isFocused(String selector) {
        return (Boolean) run("return document.activeElement.matches(arguments[0])", selector);
    }

    void tabTo(String selector) throws Exception {
        await(selector);
        for (int stops = 0; !isFocused(selector); stops++) {
            if (stops == MOST_TAB_STOPS) {
                throw new AssertionError("Tab does not reach " + selector);
            }
            press(Keys.TAB);
        }
    }

    /** Uncaught exceptions and breaches of the content policy since the last call. Refused calls are not errors. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().getName().equals("SEVERE"))
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/api/v1/\\S+ - Failed to load resource.*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
