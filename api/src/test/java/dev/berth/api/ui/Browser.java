package dev.berth.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.NoSuchSessionException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium. Each step waits until it can be taken, since a live page may be redrawn. */
public final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("berth.patience", 90));
  private static final int HEIGHT = 900;

  private static Browser shared;

  private final ChromeDriver driver;
  private int width;

  public Browser() {
    ChromeOptions options = new ChromeOptions();
    options.setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withTimeout(PATIENCE)
                .build(),
            options);
    resize(1366);
  }

  /** One for all the tests of a run, with nothing left in its logs. */
  public static Browser shared() throws IOException {
    if (shared == null) {
      shared = new Browser();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    shared.open("about:blank").console();
    shared.requests();
    return shared;
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(program + " is not on PATH"))
        .toFile();
  }

  /** Loads the page afresh, even if only the fragment is new. */
  public Browser open(Object url) {
    driver.get("about:blank");
    driver.get(url.toString());
    return this;
  }

  public Browser resize(int pixels) {
    width = pixels;
    emulate(width, HEIGHT);
    return this;
  }

  private void emulate(int across, long down) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", across, "height", down, "deviceScaleFactor", 1, "mobile", false));
  }

  /**
   * Saves the whole page as a laptop and a phone show it, in light and dark, if the property {@code
   * berth.screenshots} names a folder.
   */
  public Browser screenshot(String name) throws IOException {
    String folder = System.getProperty("berth.screenshots");
    if (folder == null) {
      return this;
    }
    String setTheme = "document.documentElement.dataset.theme = arguments[0]";
    Object chosen = script("return document.documentElement.dataset.theme");
    for (Map.Entry<String, Integer> device : Map.of("laptop", 1366, "phone", 375).entrySet()) {
      emulate(device.getValue(), 1);
      emulate(device.getValue(), (Long) script("return document.documentElement.scrollHeight"));
      for (String theme : List.of("light", "dark")) {
        script(setTheme, theme);
        Files.write(
            Path.of(folder, String.join("-", name, device.getKey(), theme) + ".png"),
            driver.getScreenshotAs(OutputType.BYTES));
      }
    }
    script(setTheme, chosen);
    return resize(width);
  }

  public Browser back() {
    driver.navigate().back();
    return this;
  }

  public String url() {
    return driver.getCurrentUrl();
  }

  public Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  /** What a reader sees, with all white space as one space. */
  public String text() {
    return ((String) script("return document.body?.innerText ?? ''"))
        .replaceAll("[\\s\\u00a0]+", " ");
  }

  public Browser sees(String... texts) {
    return until(
        "the page shows " + List.of(texts), () -> Stream.of(texts).allMatch(text()::contains));
  }

  /** For what must not wait for the next heartbeat. */
  public Browser seesWithin(Duration patience, String text) {
    return until("the page shows " + text, patience, () -> text().contains(text));
  }

  public Browser seesNo(String text) {
    return until("the page no longer shows " + text, () -> !text().contains(text));
  }

  /** Clicks the first link or button whose text begins so. */
  public Browser click(String text) {
    return until(
        "it can click " + text,
        () -> {
          WebElement control = control(text);
          if (!control.isEnabled()) {
            return false;
          }
          script("arguments[0].scrollIntoView({block: 'center'})", control);
          control.click();
          return true;
        });
  }

  /** Clicks twice on one spot, whatever is there by the second time. */
  public Browser clickTwice(String text, Duration apart) {
    new Actions(driver).moveToElement(control(text)).click().pause(apart).click().perform();
    return this;
  }

  public Browser clickOn(String selector) {
    new Actions(driver).click(driver.findElement(By.cssSelector(selector))).perform();
    return this;
  }

  public Browser seesDisabled(String button) {
    return until(button + " is disabled", () -> !control(button).isEnabled());
  }

  private WebElement control(String text) {
    Object found =
        script(
            """
        return [...(document.querySelector('dialog') ?? document).querySelectorAll('a, button')]
          .find((each) => each.textContent.startsWith(arguments[0])) ?? null""",
            text);
    if (found == null) {
      throw new NoSuchElementException(text);
    }
    return (WebElement) found;
  }

  /** Replaces what a field holds, as a paste does. */
  public Browser enter(String selector, String text) {
    return until(
        "it can fill in " + selector,
        () -> {
          script(
              "arguments[0].focus(); arguments[0].select(); document.execCommand('insertText', false, arguments[1])",
              driver.findElement(By.cssSelector(selector)),
              text);
          return true;
        });
  }

  public Browser press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
    return this;
  }

  public Browser has(String selector) {
    return until(
        "the page has " + selector, () -> !driver.findElements(By.cssSelector(selector)).isEmpty());
  }

  public Browser fitsItsWidth() {
    assertThat(
            script(
                "return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
        .as("what sticks out of " + url())
        .isEqualTo(0L);
    return this;
  }

  private Browser until(String goal, BooleanSupplier condition) {
    return until(goal, PATIENCE, condition);
  }

  private Browser until(String goal, Duration patience, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!holds(condition)) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new AssertionError(
            "never true: " + goal + "\n" + url() + "\n" + text() + "\n" + console());
      }
      LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
    }
    return this;
  }

  private static boolean holds(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean();
    } catch (NoSuchSessionException gone) {
      throw gone;
    } catch (WebDriverException notYet) {
      // The element is missing, covered or replaced, or the page is loading.
      return false;
    }
  }

  /** The warnings and errors since the last call. */
  public List<String> console() {
    return driver.manage().logs().get("browser").getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The URLs that were asked for since the last call. */
  public List<String> requests() throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<String> urls = new ArrayList<>();
    for (LogEntry entry : driver.manage().logs().get("performance")) {
      JsonNode event = json.readTree(entry.getMessage()).get("message");
      if (event.get("method").asText().equals("Network.requestWillBeSent")) {
        urls.add(event.at("/params/request/url").asText());
      }
    }
    urls.removeIf(url -> url.startsWith("data:") || url.startsWith("chrome"));
    return urls;
  }

  @Override
  public void close() {
    driver.quit();
  }
}
