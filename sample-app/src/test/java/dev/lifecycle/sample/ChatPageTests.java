package dev.lifecycle.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

/** The sample with no token. The browser leaves pictures of the page in {@code target}; {@code chat.png} is the README's. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "sample.time-per-word=700ms")
@LifecycleTest(telegram = false)
class ChatPageTests {

    private ChromeDriver browser;

    @AfterEach
    void closeTheBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void eachVisitorHasTheirOwnReminders(TestKit kit) {
        Conversation ann = kit.newUser("webchat").send("/remind 1m tea").expectReplyContaining("tea");
        kit.newUser("webchat").send("/list").expectReply("You have no reminders.");

        kit.advance(Duration.ofMinutes(1));

        ann.expectReply("⏰ tea").send("hello").expectReplyContaining("I understand commands.");
    }

    @Test
    void visitorsWhoAreAwayHoldUpNobodysReminder(TestKit kit) {
        for (int count = 0; count < 10; count++) {
            kit.newUser("webchat").send("/remind 1m milk").expectReplyContaining("milk");
        }
        kit.driver("webchat").reset();
        Conversation ann = kit.newUser("webchat").send("/remind 2m tea").expectReplyContaining("tea");

        kit.advance(Duration.ofMinutes(2));

        ann.expectReply("⏰ tea");
    }

    @Test
    void aVisitorSetsRemindersAndGetsOneThatFellDueWhileTheyWereAway(TestKit kit, @LocalServerPort int port)
            throws IOException {
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Chromium.find("chromedriver"))
                        .build(),
                new ChromeOptions().setBinary(Chromium.find("chromium")).addArguments(Chromium.flags()));
        resize(1180, 900);
        browser.get("http://127.0.0.1:" + port + "/");
        see("messages", "Hello! I remind you of things.");
        say("/new", "What should I remind you of?");
        say("Take the tea off the stove", "When?");
        browser.findElement(By.xpath("//button[.='10 min']")).click();
        see("messages", "I will remind you in 10 min: Take the tea off the stove");
        say("/remind 2h call home", "in 2 h: call home");
        say("/list", "2. call home");
        see("hooks", "reminder.set");
        see("owners", "audit");
        photograph("chat.png");

        browser.get("about:blank");
        kit.advance(Duration.ofMinutes(10));
        browser.navigate().back();
        see("messages", "⏰ Take the tea off the stove");
        say("/tour", "This answer");
        say("/cancel", "Cancelled.");
        see("hooks", "/tour cancelled");

        resize(320, 700);
        browser.findElement(By.xpath("//option[.='Русский']")).click();
        see("suggestions", "/remind 10s чай");
        say("/remind", "/remind <срок> <текст>");
        say("/list", "Отменить 1");
        photograph("chat-narrow.png");
    }

    private void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void photograph(String name) throws IOException {
        var picture = browser.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
        Files.write(Path.of("target", name), Base64.getDecoder().decode((String) picture.get("data")));
    }

    private void say(String text, String answer) {
        browser.findElement(By.id("text")).sendKeys(text, Keys.ENTER);
        see("messages", answer);
    }

    private void see(String id, String text) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(browser.findElement(By.id(id)).getDomProperty("textContent"))
                        .contains(text));
    }
}
