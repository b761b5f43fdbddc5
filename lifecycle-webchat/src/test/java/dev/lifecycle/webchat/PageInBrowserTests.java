package dev.lifecycle.webchat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Chromium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The page in headless Chromium. Each test has a port, and so a storage in the browser, of its own. */
@Tag("slow")
class PageInBrowserTests {

    private static ChromeDriver browser;

    private ChatApplication application;

    @BeforeAll
    static void startTheBrowser() {
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Chromium.find("chromedriver"))
                        .build(),
                new ChromeOptions().setBinary(Chromium.find("chromium")).addArguments(Chromium.flags()));
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void startTheApplication(@TempDir Path directory) throws IOException {
        Translator texts = (language, key, arguments) -> key.endsWith(".suggestions") ? "/list | chip" : key;
        application = new ChatApplication(
                directory,
                new WebChatOptions()
                        .hooksPanel(true)
                        .languages(List.of("en", "ru"))
                        .translator(texts));
        resize(1180);
    }

    @AfterEach
    void stopTheApplication() {
        browser.get("about:blank");
        application.close();
    }

    @Test
    void aSilentCutShowsAndLosesNothingInEitherDirection() throws Exception {
        try (var relay = new Relay(application.port)) {
            open(relay.port());
            relay.cut(true);
            var reminder = application.bot.messenger().send(application.lastChat, "Reminder");
            type("one");
            type("two");
            see("#status", "reconnecting");
            see(".waiting", "not sent yet");
            assertThat(reminder).isNotDone();

            relay.cut(false);

            seeChat("/start", "Welcome", "one", "two", "Reminder", "Heard one", "Heard two");
            see("#status", "online");
            patiently().untilAsserted(() -> assertThat(reminder).isCompleted());
            assertThat(application.heard).containsExactly("one", "two");
        }
    }

    @Test
    void anInputWhoseAcknowledgementIsLostIsHandledOnce() throws Exception {
        try (var relay = new Relay(application.port)) {
            open(relay.port());
            relay.dropsAnswers = true;
            type("one");
            patiently().until(() -> application.heard.contains("one"));
            relay.cut(false);
            type("two");

            see("#messages", "Heard two");
            assertThat(texts(".bubble"))
                    .containsExactlyInAnyOrder("/start", "Welcome", "one", "Heard one", "two", "Heard two");
            assertThat(application.heard).containsExactly("one", "two");
        }
    }

    @Test
    void anAnswerWaitsThroughARestartForAVisitorWhoHasLeft() throws IOException {
        open(application.port);
        type("/slow");
        patiently().until(() -> application.heard.contains("/slow"));
        browser.get("about:blank");
        application.stop();
        application.start();

        open(application.port);

        seeChat("/start", "Welcome", "/slow", "At last");
    }

    @Test
    void aDoubleClickPressesOnceEvenIfAnotherButtonHasTakenThePlace() {
        open(application.port);
        type("/list");
        see("#messages", "Cancel 2");
        var corner = (List<?>)
                browser.executeScript(
                        "const box = document.querySelector('.bot button').getBoundingClientRect(); return [box.x + 9, box.y + 9]");

        click(corner, 1);
        see("#messages", "order: 1");
        click(corner, 2);

        type("done");
        see("#messages", "Heard done");
        assertThat(application.items).containsExactly("milk");
    }

    @Test
    void typingGoesToTheInputAfterAClick() {
        open(application.port);
        press(By.xpath("//nav/button[.='/list']"));
        see("#messages", "Cancel 2");
        new Actions(browser).sendKeys("one", Keys.ENTER).perform();
        see("#messages", "Heard one");
        press(By.xpath("//button[.='Cancel 2']"));
        new Actions(browser).sendKeys("two", Keys.ENTER).perform();

        see("#messages", "Heard two");
        assertThat(texts(".own .bubble")).containsExactly("/start", "/list", "one", "two");
    }

    @ParameterizedTest
    @ValueSource(ints = {320, 390})
    void nothingIsCutOffOnANarrowScreen(int width) {
        resize(width);
        open(application.port);
        type("/wide " + "long".repeat(20));
        see("#messages", "Отменить 4");
        see("#hooks", "/wide succeeded");

        assertThat((List<?>) browser.executeScript("""
                        return [...document.querySelectorAll('#messages, #messages *, #hooks, #hooks *, header *, form *')]
                          .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > arguments[0])
                          .map((one) => one.outerHTML)""", width)).isEmpty();
    }

    @Test
    void thePickedLanguageIsThatOfTheWholePageAndStays() {
        open(application.port);
        press(By.xpath("//option[.='Русский']"));
        see("#status", "на связи");

        browser.navigate().refresh();

        see("#status", "на связи");
        type("/lines");
        see("#messages", "/lines <число>");
        assertThat(texts("h1, h2")).containsExactly("Чат", "Хуки этого чата", "Обработчики по владельцам");
        assertThat(browser.findElement(By.id("text")).getDomAttribute("placeholder"))
                .isEqualTo("Сообщение");
    }

    @Test
    void theViewFollowsAStreamUntilTheVisitorScrollsUp() {
        open(application.port);
        type("/lines 80");
        see("#messages", "end");
        type("/stream");
        see(".draft", "part1");
        assertThat(((Number)
                                browser.executeScript(
                                        "const view = document.getElementById('messages'); return view.scrollHeight - view.scrollTop - view.clientHeight"))
                        .intValue())
                .isLessThan(2);

        browser.executeScript("document.getElementById('messages').scrollTop = 100");
        application.steps.release(3);

        see(".bot", "part3");
        assertThat(browser.findElement(By.id("messages")).getDomProperty("scrollTop"))
                .isEqualTo("100");
    }

    @Test
    void aStoppedStreamKeepsItsPlaceAndDoesNotShowAsFailed() {
        open(application.port);
        type("/stream");
        see(".draft", "part1");
        type("/cancel");
        see("#hooks", "/stream cancelled");
        see(".bot", "Cancelled");
        seeChat("/start", "Welcome", "/stream", "part1", "/cancel", "Cancelled");

        browser.navigate().refresh();

        seeChat("/start", "Welcome", "/stream", "part1", "/cancel", "Cancelled");
    }

    @Test
    void theStopButtonEndsAStream() {
        open(application.port);
        type("/stream");
        see(".draft", "part1");

        press(By.xpath("//button[.='Stop']"));

        see("#hooks", "/stream cancelled");
        patiently().until(() -> texts(".draft").isEmpty());
    }

    @Test
    void aKillInAStreamLeavesNoDraftAndTheAnswerComesOnceAfterTheRestart(@TempDir Path directory) throws IOException {
        List<String> command = List.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ChatApplication.class.getName());
        int port;
        try (var doomed = new ChildJvm(directory, command)) {
            port = Integer.parseInt(doomed.awaitLine("port "));
            open(port);
            type("/stream");
            see(".draft", "part1");
            doomed.kill();
        }
        see("#status", "reconnecting");
        seeChat("/start", "Welcome", "/stream");

        try (var restarted = new ChatApplication(directory, new WebChatOptions(), port)) {
            restarted.steps.release(3);
            see(".bot", "part3");
            seeChat("/start", "Welcome", "/stream", "part1\npart2\npart3");
            browser.navigate().refresh();
            seeChat("/start", "Welcome", "/stream", "part1\npart2\npart3");
        }
    }

    @Test
    void anAlbumGoesOnWhereItsDownloadFailed() {
        open(application.port);
        application.failingDownload = 2;

        application
                .bot
                .messenger()
                .send(
                        application.lastChat,
                        Reply.text("Both")
                                .with(List.of(
                                        Media.document("a.txt", new byte[] {1}),
                                        Media.document("b.txt", new byte[] {2}))));

        see(".file a", "a.txt");
        see(".file a", "b.txt");
        assertThat(application.downloads).hasValue(3);
    }

    @Test
    void aSecondTabShowsTheSameChat() {
        open(application.port);
        type("one");
        see("#messages", "Heard one");
        String first = browser.getWindowHandle();

        browser.switchTo().newWindow(WindowType.TAB);
        open(application.port);
        type("two");

        seeChat("/start", "Welcome", "one", "Heard one", "two", "Heard two");
        browser.close();
        browser.switchTo().window(first);
        seeChat("/start", "Welcome", "one", "Heard one", "two", "Heard two");
    }

    @Test
    void withoutItsCookieThePageBeginsANewChat() throws IOException {
        open(application.port);
        type("one");
        see("#messages", "Heard one");
        Chat before = application.lastChat;

        browser.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        application.stop();
        application.start();

        seeChat("/start", "Welcome");
        see("#status", "online");
        assertThat(application.lastChat).isNotEqualTo(before);
    }

    @Test
    void formattingFilesAndKeysShowAndSurviveAReload() {
        open(application.port);
        type("/rich");
        see("#keys", "Yes");

        browser.navigate().refresh();

        see(".bot b i", "both");
        see(".bot code", "code");
        see(".bot a[href='https://example.com/']", "link");
        patiently()
                .until(
                        () -> browser.executeScript("return document.querySelector('.bot img')?.naturalWidth === 1"),
                        Boolean.TRUE::equals);
        press(By.xpath("//button[.='Yes']"));
        see("#messages", "Heard Yes");
        assertThat(texts("#keys button")).isEmpty();
    }

    @Test
    void aMessageIsEditedAndDeletedInItsPlace() throws Exception {
        open(application.port);
        SentMessage sent =
                application.bot.messenger().send(application.lastChat, "First").get();
        type("one");
        see("#messages", "Heard one");

        sent.edit("Second").get();
        seeChat("/start", "Welcome", "Second", "one", "Heard one");
        sent.delete().get();
        browser.navigate().refresh();

        seeChat("/start", "Welcome", "one", "Heard one");
    }

    @Test
    void theMenuOffersTheCommands() {
        open(application.port);

        press(By.id("commands"));
        press(By.xpath("//button[contains(., 'Show the items')]"));
        new Actions(browser).sendKeys(Keys.ENTER).perform();

        see("#messages", "Cancel 1");
    }

    @Test
    void markupInAnyTextStaysText() {
        open(application.port);
        type("/markup " + ChatApplication.MARKUP);
        for (String place : List.of(".own", ".bot code", ".file a", ".bot button", "#hooks")) {
            see(place, ChatApplication.MARKUP);
        }
        press(By.cssSelector(".bot button"));
        see("#notice", ChatApplication.MARKUP);

        assertThat(texts("img, main b, #hooks b")).isEmpty();
        assertThat(browser.getTitle()).isEqualTo("Chat");
    }

    private static void open(int port) {
        browser.get("http://127.0.0.1:" + port + "/chat");
        see("#messages", "Welcome");
        see("#status", "online");
    }

    private static void resize(int width) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    private static void click(List<?> point, int count) {
        for (String type : List.of("mousePressed", "mouseReleased")) {
            browser.executeCdpCommand(
                    "Input.dispatchMouseEvent",
                    Map.of("type", type, "x", point.get(0), "y", point.get(1), "button", "left", "clickCount", count));
        }
    }

    /** The page draws its buttons anew when the bot's menu arrives, which may be between finding one and clicking it. */
    private static void press(By button) {
        patiently()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> browser.findElement(button).click());
    }

    private static void type(String text) {
        browser.findElement(By.id("text")).sendKeys(text, Keys.ENTER);
    }

    private static void see(String selector, String text) {
        patiently().untilAsserted(() -> assertThat(texts(selector)).anyMatch(shown -> shown.contains(text)));
    }

    private static void seeChat(String... lines) {
        patiently().untilAsserted(() -> assertThat(texts(".bubble")).containsExactly(lines));
    }

    private static List<String> texts(String selector) {
        var found = (List<?>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent.trim())", selector);
        return found.stream().map(String::valueOf).toList();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(45));
    }
}
