package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.testing.Waits;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.annotation.Bean;
import org.telegram.telegrambots.meta.api.methods.GetMe;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class BotObservationTests extends BotApplicationFixture {

    static class Spans extends SpanHandler {
        final List<MutableSpan> ended = new CopyOnWriteArrayList<>();

        @Override
        public boolean end(TraceContext context, MutableSpan span, SpanHandler.Cause cause) {
            return ended.add(span);
        }

        @Bean
        Tracing tracing() {
            return Tracing.newBuilder().addSpanHandler(this).build();
        }

        @Bean
        DefaultTracingObservationHandler tracingHandler(Tracing tracing) {
            return new DefaultTracingObservationHandler(
                    new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext())));
        }

        /** Each span as the names from its root down to it. */
        List<String> paths() {
            return ended.stream().map(this::pathOf).toList();
        }

        private String pathOf(MutableSpan span) {
            return ended.stream()
                            .filter(other -> other.id().equals(span.parentId()))
                            .map(parent -> pathOf(parent) + " > ")
                            .findFirst()
                            .orElse("")
                    + span.name();
        }
    }

    /** The property switches it on for the whole JVM. */
    @AfterEach
    void endPropagation() {
        reactor.core.publisher.Hooks.disableAutomaticContextPropagation();
    }

    record Commands(TelegramApi injected, Messenger messenger) {

        @OnCommand
        String blocking() {
            injected.execute(new GetMe());
            return "done";
        }

        @OnCommand
        CompletableFuture<String> chained() {
            return injected.executeAsync(new GetMe()).thenApply(me -> "done");
        }

        @OnCommand
        CompletableFuture<Void> elsewhere(UpdateContext context, TelegramApi api) {
            return CompletableFuture.runAsync(() -> {
                api.execute(new GetMe());
                context.reply("done");
            });
        }

        @OnCommand
        CompletableFuture<?> afterwards(Chat chat) {
            return messenger.send(chat, Reply.text("done")).thenCompose(sent -> injected.executeAsync(new GetMe()));
        }

        @OnCommand
        Mono<String> reactive() {
            return Mono.delay(Duration.ofMillis(1), Schedulers.boundedElastic()).map(tick -> {
                injected.execute(new GetMe());
                return MDC.get("chatId") + " " + MDC.get("updateId");
            });
        }

        @OnCommand
        void fail(String text) {
            throw new IllegalArgumentException(text, new IOException(text));
        }
    }

    @Test
    void callsAreBelowTheirCommandOnWhateverThreadTheyAreMade() {
        Spans spans = run(application(Spans.class, Commands.class), "spring.reactor.context-propagation=auto")
                .getBean(Spans.class);
        List<String> expected = new ArrayList<>();
        long last = 0;

        for (String command : List.of("blocking", "chained", "elsewhere", "afterwards", "reactive")) {
            last = telegram.say(7, "/" + command);
            String path = "update message > command " + command;
            expected.addAll(List.of("update message", path, path + " > call getme", path + " > call sendmessage"));
        }

        Waits.until(() -> spans.ended.size() >= expected.size());
        assertThat(spans.paths()).containsExactlyInAnyOrderElementsOf(expected);
        // The span of a reply that is stored behind an earlier message ends before the reply is sent.
        assertThat(telegram.awaitTexts(7, 5)).containsExactly("done", "done", "done", "done", "7 " + last);
    }

    @Test
    void aSpanHasIdsAndTheTypeOfAFailureButNoTextOrToken() {
        Spans spans = run(Spans.class, Commands.class).getBean(Spans.class);

        long id = telegram.say(7, "/fail my-diary");

        Waits.until(() -> spans.ended.size() >= 3);
        assertThat(spans.paths())
                .containsExactlyInAnyOrder(
                        "update message", "update message > command fail", "update message > call sendmessage");
        assertThat(spans.ended)
                .filteredOn(span -> span.parentId() == null)
                .singleElement()
                .satisfies(update -> {
                    assertThat(update.error()).isNotNull();
                    assertThat(update.tags())
                            .containsEntry("chat.id", "7")
                            .containsEntry("update.id", Long.toString(id))
                            .containsEntry("outcome", "failed")
                            .containsEntry("error.type", IllegalArgumentException.class.getName());
                });
        var all = new StringWriter().append(spans.ended.toString());
        spans.ended.stream()
                .map(MutableSpan::error)
                .filter(Objects::nonNull)
                .forEach(error -> error.printStackTrace(new PrintWriter(all, true)));
        assertThat(all.toString()).doesNotContain("my-diary", telegram.token().split(":")[1]);
    }
}
