package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

class BotHealthTests extends BotApplicationFixture {

    @Test
    void aStorageOutageShowsWithItsCauseAndPasses() throws Exception {
        var indicator =
                run(application(Echo.class), "lifecycle.storage.cooldown=200ms").getBean(BotHealthIndicator.class);
        assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);

        try (var outage = new SqliteOutage(directory)) {
            telegram.say(1, "/echo my-diary");
            Waits.eventually(() -> {
                Health health = indicator.health();
                assertThat(health.getStatus()).isEqualTo(Status.DOWN);
                assertThat(health.toString())
                        .contains("storage=unreachable", "no such table")
                        .doesNotContain("my-diary");
            });
        }

        Waits.until(() -> indicator.health().getStatus().equals(Status.UP));
    }

    @Test
    void aFloodLimitShowsInTheOutboxsSizeAndAgeAndIsNoFault() {
        telegram.intercept(call -> call.is("sendMessage") ? Answer.tooManyRequests(3600) : null);
        var app = run(Echo.class);
        MeterRegistry meters = app.getBean(MeterRegistry.class);

        List.of("a", "b", "c").forEach(text -> app.getBean(Messenger.class).send(1, text));

        Waits.eventually(() -> {
            Health health = app.getBean(BotHealthIndicator.class).health();
            assertThat(health.getStatus()).isEqualTo(Status.UP);
            assertThat(health.toString()).contains("outbox=3", "outboxAge=PT").doesNotContain("PT0S");
            assertThat(meters.get("lifecycle.bot.outbox")
                            .tag("adapter", "telegram")
                            .gauge()
                            .value())
                    .isEqualTo(3);
            assertThat(meters.get("lifecycle.bot.outbox.age").timeGauge().value())
                    .isPositive();
        });
    }

    @Test
    void anAdaptersProblemShowsWithoutItsSecrets() {
        var platform = new TestAdapter();
        try (Bot bot = Bot.create(new BotOptions().adapter(platform).storage(Storages.memory()))) {
            bot.addPlugins(Plugin.named("any").onMessage(context -> null)).start();

            platform.intake()
                    .offline(new IOException(
                            "Refused by wss://me:hunter2@chat.invalid/ws?key=hunter2\nDetail: my-diary"));

            Health health = new BotHealthIndicator(bot).health();
            assertThat(health.getStatus()).isEqualTo(Status.DOWN);
            assertThat(health.toString()).contains("Refused by", "chat.invalid").doesNotContain("hunter2", "my-diary");
        }
    }

    @Test
    void aStandByIsUpAndADrainingBotOutOfService() {
        var release = new CountDownLatch(1);
        var active = run(application(Echo.class)
                .initializers(context -> context.getBeanFactory()
                        .registerSingleton(
                                "slow",
                                Runner.once("slow", stop -> release.await()).async())));
        Health standBy = run(Echo.class).getBean(BotHealthIndicator.class).health();
        assertThat(standBy.getStatus()).isEqualTo(Status.UP);
        assertThat(standBy.toString()).contains("standing_by");

        active.getBean(Bot.class).stop();

        assertThat(active.getBean(BotHealthIndicator.class).health().getStatus())
                .isEqualTo(Status.OUT_OF_SERVICE);
        release.countDown();
    }
}
