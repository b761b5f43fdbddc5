package dev.lifecycle.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

@LifecycleTest
class RestartTests {

    private final AdjustableClock clock = new AdjustableClock();

    @TempDir
    Path storage;

    @Test
    void remindersAndDialoguesSurviveARestartAndNoneComesTwice(Conversation ann, FakeTelegram telegram) {
        ConfigurableApplicationContext first = start(telegram);
        try (first) {
            ann.send("/remind 1m tea").expectReplyContaining("tea");
            ann.send("/remind 30m milk").expectReplyContaining("milk");
            ann.send("/new").expectReplyContaining("What").send("bread").expectReplyContaining("When?");
            clock.advance(Duration.ofMinutes(1));
            ann.expectReply("⏰ tea");
        }
        clock.advance(Duration.ofMinutes(30));
        ConfigurableApplicationContext second = start(telegram);
        try (second) {
            ann.expectReply("⏰ milk");
            ann.press("1 d").expectEdit("I will remind you in 1 d: bread");
        }
        assertThat(telegram.textsSentTo(ann.chatId())).containsOnlyOnce("⏰ tea", "⏰ milk");
    }

    @Test
    void aReminderOfTheFirstReleaseStillArrives(Conversation ann, FakeTelegram telegram) throws SQLException {
        start(telegram).close();
        String stored = """
                {"id":"%1$s","owner":{"adapter":"telegram","chat":"%2$d","user":"%2$d"},"language":"en","text":"tea","due":"%3$s"}""";
        var id = new UUID(1, 1);
        try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + storage.resolve("lifecycle.db"));
                PreparedStatement insert =
                        file.prepareStatement("INSERT INTO lifecycle_value VALUES (?, 'reminders', ?, ?)")) {
            insert.setString(1, "telegram:" + telegram.token().split(":", -1)[0]);
            insert.setBytes(
                    2,
                    "pending/telegram/%1$d/%1$d/%2$s"
                            .formatted(ann.chatId(), id)
                            .getBytes(UTF_8));
            insert.setBytes(
                    3,
                    stored.formatted(id, ann.chatId(), clock.instant().plusSeconds(600))
                            .getBytes(UTF_8));
            insert.executeUpdate();
        }

        ConfigurableApplicationContext upgraded = start(telegram);
        try (upgraded) {
            ann.send("/list").expectReplyContaining("1. tea");
            clock.advance(Duration.ofMinutes(10));
            ann.expectReply("⏰ tea");
        }
    }

    @Test
    void aReminderFromTheFirstReleasesPageReachesItsVisitor() throws Exception {
        String secret = new UUID(2, 2).toString();
        String visitor = "visitor-"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)), 0, 16);
        var id = new UUID(1, 1);
        String stored = """
                {"id":"%1$s","owner":{"adapter":"page","chat":"%2$s","user":"%2$s"},"language":"en","text":"tea","due":"%3$s"}""";
        try (Storage old = Storages.sqlite(storage)) {
            old.values("page:sample")
                    .set(
                            "reminders",
                            "pending/page/%1$s/%1$s/%2$s".formatted(visitor, id),
                            stored.formatted(id, visitor, clock.instant()));
        }

        try (var upgraded = SpringApplication.run(
                SampleApplication.class,
                "--server.port=0",
                "--lifecycle.telegram.token=",
                "--lifecycle.storage.directory=" + storage)) {
            String origin = "http://127.0.0.1:" + upgraded.getEnvironment().getProperty("local.server.port");
            HttpRequest poll = HttpRequest.newBuilder(URI.create(origin + "/webchat/poll"))
                    .header("Origin", origin)
                    .header("Cookie", "lifecycle-visitor=" + secret)
                    .POST(HttpRequest.BodyPublishers.ofString("{\"visitor\":\"" + visitor + "\"}"))
                    .build();
            HttpClient http =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            Waits.until(() ->
                    http.send(poll, HttpResponse.BodyHandlers.ofString()).body().contains("⏰ tea"));
            Waits.until(() -> upgraded.getBean(Storage.class)
                    .values("page:sample")
                    .list("reminders", "pending/")
                    .isEmpty());
        }
    }

    private ConfigurableApplicationContext start(FakeTelegram telegram) {
        return new SpringApplicationBuilder(SampleApplication.class)
                .web(WebApplicationType.NONE)
                .initializers((GenericApplicationContext context) ->
                        context.registerBean(AdjustableClock.class, () -> clock, bean -> bean.setPrimary(true)))
                .run(
                        "--lifecycle.telegram.token=" + telegram.token(),
                        "--lifecycle.telegram.api-url=" + telegram.apiUrl(),
                        "--lifecycle.telegram.rate-limit.enabled=false",
                        "--lifecycle.storage.directory=" + storage);
    }
}
