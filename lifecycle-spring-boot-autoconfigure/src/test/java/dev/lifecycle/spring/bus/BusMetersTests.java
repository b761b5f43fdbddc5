package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.testing.Waits;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class BusMetersTests extends BusContextFixture {

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final ApplicationContextRunner metered = runner.withBean(MeterRegistry.class, () -> meters);

    static class Shop {
        @LifecycleHandler({"order.paid", "order.sent"})
        void on(String order) {
            if (order.isEmpty()) {
                throw new IllegalArgumentException();
            }
        }
    }

    @EnableAutoConfiguration(excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
    static class Application {
        @Bean
        Shop shop() {
            return new Shop();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REACTIVE", "SERVLET"})
    void actuatorFollowsAnOwnersHandlers(WebApplicationType type) throws Exception {
        try (var context = new SpringApplicationBuilder(Application.class)
                .web(type)
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--management.endpoints.web.exposure.include=metrics")) {
            var bus = context.getBean(LifecycleBus.class);
            String port = context.getEnvironment().getProperty("local.server.port");
            var uri = URI.create("http://127.0.0.1:" + port + "/actuator/metrics/lifecycle.hooks?tag=owner:shop");
            assertThat(get(uri).body()).contains("\"value\":2.0");
            Registration third = bus.owner("shop").on("order.paid", order -> {});
            assertThat(get(uri).body()).contains("\"value\":3.0");
            third.close();
            assertThat(get(uri).body()).contains("\"value\":2.0");
            bus.owner("shop").close();
            Waits.until(() -> get(uri).statusCode() == 404);
        }
    }

    private static HttpResponse<String> get(URI uri) throws Exception {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void eventsFailuresTheQueueAndTasksAreCounted() {
        onBus(metered.withBean(Shop.class), bus -> {
            var gate = new CountDownLatch(1);
            bus.emitSync("order.paid", "");
            bus.emitSync("order.paid", "tea");
            bus.on("blocked", payload -> gate.await());
            IntStream.range(0, 3).forEach(i -> bus.fire("blocked", i));
            bus.owner("Shop").spawn(gate::await);
            System.gc();
            assertThat(meters.get("lifecycle.events")
                            .tag("event", "order.paid")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(meters.get("lifecycle.handler.failures").functionCounters())
                    .filteredOn(counter -> counter.count() > 0)
                    .singleElement()
                    .satisfies(counter -> {
                        assertThat(counter.count()).isEqualTo(1);
                        assertThat(counter.getId().getTag("event")).startsWith("order");
                        assertThat(counter.getId().getTag("owner")).isNotEqualTo("other");
                    });
            assertThat(meters.get("lifecycle.tasks").gauge().value()).isEqualTo(1);
            Waits.until(() -> meters.get("lifecycle.bus.queue").gauge().value() == 2);
            assertThat(meters.find("lifecycle.handler.duration").timers()).isEmpty();
            gate.countDown();
        });
    }

    @Test
    void handlersAreTimedOnRequest() {
        onBus(metered.withBean("shop", Shop.class).withPropertyValues("lifecycle.bus.time-handlers=true"), bus -> {
            bus.emitSync("order.paid", "tea");
            bus.emit("order.paid", "tea").join();
            bus.emitSync("order.paid.twice", 42);
            assertThat(meters.get("lifecycle.handler.duration")
                            .tags("event", "order.paid", "owner", "shop")
                            .timer()
                            .count())
                    .isEqualTo(2);
            bus.clear();
            Waits.until(() -> meters.find("lifecycle.handler.duration").timers().isEmpty());
        });
    }

    @Test
    void namesMadeAtRunTimeKeepTheMetersBoundedAndTheirSumRight() {
        onBus(metered, bus -> {
            IntStream.range(0, 10_000).forEach(i -> bus.owner("user" + i).once("order." + i, order -> {}));
            assertThat(meters.get("lifecycle.hooks").gauges()).hasSizeLessThanOrEqualTo(2 * BusMeters.TAGGED_PAIRS + 1);
            assertThat(meters.get("lifecycle.hooks").gauges().stream()
                            .mapToDouble(Gauge::value)
                            .sum())
                    .isEqualTo(10_000);
            IntStream.range(0, 10_000).forEach(i -> bus.emitSync("order." + i, i));
            Waits.until(() -> meters.find("lifecycle.hooks").gauges().isEmpty());
            assertThat(meters.getMeters()).hasSizeLessThan(520);
        });
    }

    @Test
    void withoutMicrometerThereAreNoMeters() {
        metered.withClassLoader(new FilteredClassLoader(MeterRegistry.class))
                .run(context ->
                        assertThat(context).hasSingleBean(LifecycleBus.class).doesNotHaveBean(BusMeters.class));
    }
}
