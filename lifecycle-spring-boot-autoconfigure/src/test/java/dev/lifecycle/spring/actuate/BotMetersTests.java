package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ChatUser;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;

class BotMetersTests extends BotApplicationFixture {

    static class Commands {
        final CountDownLatch release = new CountDownLatch(1);

        @OnCommand
        String slow() throws InterruptedException {
            release.await();
            return "done";
        }

        @OnCommand
        void refuse() {
            throw new UserError("no");
        }

        @OnCommand
        Mono<String> fail() {
            return Mono.delay(Duration.ofMillis(1)).then(Mono.error(new ArithmeticException("expected")));
        }
    }

    @Test
    void updatesAndCommandsAreCountedByOutcomeUnderTheirDeclaredNames() {
        MeterRegistry meters = run(Echo.class, Commands.class).getBean(MeterRegistry.class);

        Stream.of("/echo a", "/ECHO b", "/refuse", "/fail", "/unknown").forEach(text -> telegram.say(1, text));

        Waits.eventually(() -> assertThat(
                        Stream.of("handled", "failed", "unhandled").map(outcome -> updates(meters, outcome)))
                .containsExactly(3.0, 1.0, 1.0));
        assertThat(meters.get("lifecycle.bot.commands").timers())
                .extracting(
                        timer -> timer.getId().getTag("command"),
                        timer -> timer.getId().getTag("outcome"),
                        Timer::count)
                .containsExactlyInAnyOrder(
                        tuple("echo", "success", 2L), tuple("refuse", "user_error", 1L), tuple("fail", "error", 1L));
        assertThat(meters.find("lifecycle.update").meters())
                .as("an observation, which nobody asked for")
                .isEmpty();
    }

    @Test
    void theGaugesShowABacklogAndItsEnd() {
        var context = run(Commands.class);
        MeterRegistry meters = context.getBean(MeterRegistry.class);
        List<Gauge> gauges = Stream.of("workers.busy", "queue", "inbox")
                .map(name -> meters.get("lifecycle.bot." + name).gauge())
                .toList();
        Gauge age = meters.get("lifecycle.bot.inbox.age").timeGauge();

        IntStream.of(1, 1, 2).forEach(chat -> telegram.say(chat, "/slow"));

        Waits.eventually(() -> assertThat(gauges).extracting(Gauge::value).containsExactly(2.0, 3.0, 3.0));
        Waits.until(() -> age.value() > 0);
        context.getBean(Commands.class).release.countDown();
        Waits.eventually(() -> assertThat(gauges).extracting(Gauge::value).containsOnly(0.0));
        Waits.until(() -> age.value() == 0);
        assertThat(meters.get("lifecycle.bot.online").gauge().value()).isOne();
    }

    @Test
    void eachAttemptIsTimedAndA429Counted() {
        MeterRegistry meters = run(Echo.class).getBean(MeterRegistry.class);
        var limited = new AtomicBoolean();
        telegram.intercept(call -> call.method().equalsIgnoreCase("sendMessage") && !limited.getAndSet(true)
                ? Answer.tooManyRequests(1)
                : null);

        ask("/echo hi");

        Waits.eventually(() -> assertThat(meters.find("lifecycle.telegram.requests")
                        .tags("adapter", "telegram", "method", "sendmessage")
                        .timers())
                .extracting(timer -> timer.getId().getTag("status"), Timer::count)
                .containsExactlyInAnyOrder(tuple("429", 1L), tuple("200", 1L)));
        assertThat(meters.get("lifecycle.telegram.rate.limited").counter().count())
                .isOne();
    }

    @Test
    void slacksRequestsAreTimedAndNoUrlBecomesATag() {
        try (FakeSlack slack = FakeSlack.start()) {
            String[] settings =
                    slack.properties().entrySet().stream().map(Object::toString).toArray(String[]::new);
            try (var context = run(application(Echo.class), settings)) {
                MeterRegistry meters = context.getBean(MeterRegistry.class);
                slack.failNext("chat.postEphemeral", 429, "ratelimited");
                slack.leave(-9);

                slack.send(new ChatUser(7, "Ann", null, -9), "/echo by response URL");

                Waits.eventually(() -> assertThat(meters.find("lifecycle.slack.requests")
                                .tag("adapter", "slack")
                                .timers())
                        .map(timer -> timer.getId().getTag("method") + " "
                                + timer.getId().getTag("status"))
                        .contains("chat.postephemeral 429", "chat.postephemeral 200", "url 101", "url 200")
                        .noneMatch(tags -> tags.contains("/")));
                assertThat(meters.get("lifecycle.slack.rate.limited").counter().count())
                        .isOne();
            }
        }
    }

    @Test
    void madeUpMethodsShareOneTag() {
        var registry = new SimpleMeterRegistry();
        var meters = new RequestMeters(registry, "telegram", "telegram");

        IntStream.range(0, 5_000).forEach(number -> meters.attempted("method" + number, 404, 1));

        assertThat(registry.get("lifecycle.telegram.requests").timers()).hasSize(RequestMeters.TAGGED_METHODS + 1);
    }

    @Test
    void aBotOnAnotherPlatformNeedsNoTelegram() {
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("dev.lifecycle.telegram", "dev.lifecycle.slack"))
                .withConfiguration(AutoConfigurations.of(BotMetricsAutoConfiguration.class))
                .withBean(SimpleMeterRegistry.class)
                .withBean(
                        Bot.class,
                        () -> Bot.create(
                                new BotOptions().adapter(new TestAdapter()).storage(Storages.memory())))
                .run(context ->
                        assertThat(context).hasBean("lifecycleBotMeters").doesNotHaveBean("lifecycleTelegramMeters"));
    }

    private static double updates(MeterRegistry meters, String outcome) {
        return meters.get("lifecycle.bot.updates")
                .tags("adapter", "telegram", "outcome", outcome)
                .functionCounter()
                .count();
    }
}
