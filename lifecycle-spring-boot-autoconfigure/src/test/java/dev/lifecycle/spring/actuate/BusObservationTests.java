package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.handler.MutableSpan;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.actuate.BotObservationTests.Spans;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.events.EventsAutoConfiguration;
import dev.lifecycle.spring.storage.StorageAutoConfiguration;
import dev.lifecycle.testing.Waits;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

class BusObservationTests {

    record Paid(int id) {}

    /** The handlers that Boot's tracing module sets up. */
    static class Tracers {
        final Spans spans = new Spans();
        final Tracing tracing = spans.tracing();

        @Bean
        Tracer tracer() {
            return new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
        }

        @Bean
        ObservationRegistry observations(Tracer tracer) {
            var propagator = new BravePropagator(tracing);
            var registry = ObservationRegistry.create();
            registry.observationConfig()
                    .observationHandler(new FirstMatchingCompositeObservationHandler(
                            new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                            new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                            new DefaultTracingObservationHandler(tracer)));
            return registry;
        }
    }

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class, BusObservationAutoConfiguration.class))
            .withUserConfiguration(Tracers.class);

    @Test
    void eachHandlerHasASpanThatLastsAsLongAsItsWorkAndQuotesNothing() {
        runner.run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            Spans spans = context.getBean(Tracers.class).spans;
            var sending = new CompletableFuture<Void>();
            bus.owner("Shop").on("order.paid", order -> bus.fire("mail", order));
            bus.owner("Mail").on("mail", (order, event) -> sending);
            bus.on(Hook.of("order", String.class), skipped -> {});

            Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
                    .observe(() -> bus.emitSync("order.paid", 1));
            assertThat(spans.paths()).containsExactly("request > handle order.paid", "request");
            sending.completeExceptionally(new IllegalStateException("ann@example.org"));
            assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();

            assertThat(spans.paths()).endsWith("request > handle order.paid > handle mail");
            assertThat(spans.ended.get(2).tags()).containsEntry("owner", "Mail").containsEntry("event", "mail");
            assertThat(spans.ended.get(2).error()).hasMessage(IllegalStateException.class.getName());
        });
    }

    static class Receipts {

        @LifecycleHandler(durable = true)
        void on(Paid paid) {}
    }

    @Test
    void aStoredEventContinuesItsTraceAfterARestart(@TempDir Path directory) {
        ApplicationContextRunner storing = runner.withConfiguration(
                        AutoConfigurations.of(StorageAutoConfiguration.class, EventsAutoConfiguration.class))
                .withPropertyValues("lifecycle.storage.directory=" + directory)
                .withBean("receipts", Receipts.class);
        List<MutableSpan> ended = new ArrayList<>();
        storing.run(context -> {
            context.getBean("lifecycleEventsLifecycle", SmartLifecycle.class).stop();
            Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
                    .observe(() -> context.publishEvent(new Paid(1)));
            ended.addAll(context.getBean(Tracers.class).spans.ended);
        });

        storing.run(context -> {
            List<MutableSpan> later = context.getBean(Tracers.class).spans.ended;
            Waits.until(() -> !later.isEmpty());
            ended.addAll(later);
        });

        assertThat(ended)
                .extracting(MutableSpan::name)
                .containsExactly("store event", "request", "handle " + Paid.class.getName());
        assertThat(ended)
                .extracting(MutableSpan::traceId)
                .containsOnly(ended.get(0).traceId());
    }
}
