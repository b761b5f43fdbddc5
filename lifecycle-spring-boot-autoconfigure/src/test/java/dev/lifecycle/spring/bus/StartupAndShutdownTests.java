package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.CoreInitComplete;
import dev.lifecycle.hooks.CoreInitStart;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.time.AdjustableClock;
import dev.lifecycle.time.LifecycleClock;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

@ExtendWith(OutputCaptureExtension.class)
class StartupAndShutdownTests extends BusContextFixture {

    static class Witness {
        @LifecycleHandler
        void start(CoreInitStart start) {
            HEARD.add("start");
        }

        @LifecycleHandler
        void started(CoreInitComplete complete) {
            HEARD.add("started " + complete.success());
        }

        @LifecycleHandler
        void stopped(CoreUninitComplete complete) {
            HEARD.add("stopped " + complete.success());
        }

        @LifecycleHandler("note")
        String note(String text) {
            HEARD.add(text);
            return "changed";
        }
    }

    record Early(LifecycleBus bus) {
        @PostConstruct
        void emit() {
            assertThat(bus.hasHandlers("note")).isTrue();
            bus.on("note", text -> HEARD.add("at once"));
            assertThat(bus.emitSync("note", "early")).isEqualTo("early");
            assertThatIllegalStateException()
                    .isThrownBy(() -> bus.emitOrThrow("note", "x"))
                    .withMessageContaining("'note'");
        }

        @PreDestroy
        void emitLate() {
            bus.fire("note", "late");
            assertThatIllegalStateException()
                    .isThrownBy(() -> bus.emitOrThrow("note", "late"))
                    .withMessageContainingAll("'note'", "shutdown");
            HEARD.add("destroyed");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEarlyEventIsDeliveredOnceAndALateOneReachesNobody(boolean ownBus) {
        (ownBus ? runner.withBean(LifecycleBus.class, LifecycleBus::new) : runner)
                .withBean(Early.class)
                .withBean(Witness.class)
                .run(context -> assertThat(context).hasSingleBean(LifecycleBus.class));
        assertThat(HEARD).containsExactly("at once", "start", "early", "started true", "stopped true", "destroyed");
        assertThat(failures).isEmpty();
    }

    record Closed() {}

    record Flushed() {}

    static class Auditor {
        @LifecycleHandler
        void closed(Closed event) {}

        @LifecycleHandler
        void flushed(Flushed event) {}
    }

    record Late(LifecycleBus bus, ApplicationEventPublisher spring) {
        @PreDestroy
        void trigger() {
            bus.fire("note", "late");
            bus.emitSync("note", "again");
            bus.fire("unheard", "late");
            bus.publish(new Closed());
            spring.publishEvent(new Flushed());
        }
    }

    @Test
    void aLateEventIsNamedOnceWithThoseWhoMissedIt(CapturedOutput output) {
        runner.withBean(Late.class)
                .withBean("witness", Witness.class)
                .withBean("auditor", Auditor.class)
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(output.getOut())
                .containsOnlyOnce("[witness] have missed 'note'")
                .contains(
                        "[auditor] have missed '" + Closed.class.getName(),
                        "[auditor] have missed '" + Flushed.class.getName())
                .doesNotContain("unheard");
    }

    @Test
    void aBusThatWasRegisteredReadyMadeHearsTheStartToo() {
        runner.withInitializer(context -> context.getBeanFactory().registerSingleton("bus", new LifecycleBus()))
                .withBean(Witness.class)
                .run(context -> assertThat(context).hasSingleBean(LifecycleBus.class));

        assertThat(HEARD).containsExactly("start", "started true", "stopped true");
    }

    record Server(Runnable onStart, Runnable onStop) implements SmartLifecycle {
        @Override
        public void start() {
            onStart.run();
            HEARD.add("server");
        }

        @Override
        public void stop() {
            onStop.run();
        }

        @Override
        public boolean isRunning() {
            return HEARD.contains("server");
        }

        @Override
        public int getPhase() {
            return Integer.MAX_VALUE - 2048;
        }
    }

    @Test
    void theBusStartsBeforeTheServerAndDrainsAfterIt(CapturedOutput output) {
        var bus = new LifecycleBus();
        runner.withBean(Witness.class)
                .withBean(LifecycleBus.class, () -> bus)
                .withBean(Server.class, () -> new Server(() -> {}, () -> bus.fire("note", "last request")))
                .run(context -> assertThat(context.getBean(BusLifecycle.class).isPauseable())
                        .isFalse());
        assertThat(HEARD).containsExactly("start", "server", "started true", "last request", "stopped true");
        assertThat(bus.listHooks()).isEmpty();
        assertThat(output).contains("The bus drained");
    }

    @Test
    void aFailedStartupIsReported() {
        Runnable fail = () -> {
            throw new IllegalStateException("port in use");
        };
        runner.withBean(Witness.class)
                .withBean(Server.class, () -> new Server(fail, () -> {}))
                .run(context -> assertThat(context).hasFailed());
        assertThat(HEARD).containsExactly("start", "started false", "stopped true");
    }

    @AutoConfiguration(after = BusAutoConfiguration.class)
    static class FailsAfterDiscovery {
        @Bean
        SmartInitializingSingleton failing() {
            return () -> {
                throw new IllegalStateException();
            };
        }
    }

    @Test
    void aFailureBeforeTheLifecycleBeansStartIsReportedToo() {
        runner.withBean(Witness.class)
                .withConfiguration(AutoConfigurations.of(FailsAfterDiscovery.class))
                .run(context -> assertThat(context).hasFailed());
        assertThat(HEARD).containsExactly("start", "started false", "stopped true");
    }

    @Test
    void handlersSurviveAStopAndAStart() {
        runner.withBean(Witness.class).run(context -> {
            context.stop();
            context.start();
            context.getBean(LifecycleBus.class).fire("note", "again");
        });
        assertThat(HEARD)
                .containsExactly(
                        "start", "started true", "stopped true", "start", "started true", "again", "stopped true");
    }

    @Test
    void aHandlerThatNeverReturnsIsNamedAtTheDeadline(CapturedOutput output) {
        onBus(runner.withBean(Witness.class).withPropertyValues("lifecycle.bus.drain-timeout=200ms"), bus -> {
            bus.on("stuck", payload -> new CountDownLatch(1).await());
            bus.fire("stuck", 0);
        });
        assertThat(HEARD).endsWith("stopped false");
        assertThat(output).containsPattern("queued or running: .*stuck");
    }

    @Test
    void aClockBeanBecomesTheClockOfTheBus() {
        var clock = new AdjustableClock();
        onBus(
                runner.withBean(LifecycleClock.class, () -> clock),
                bus -> assertThat(bus.clock()).isSameAs(clock));
        runner.run(context -> assertThat(context).doesNotHaveBean(LifecycleClock.class));
    }

    @Test
    void badPropertiesAreRefused() {
        assertRefused(
                runner.withPropertyValues("lifecycle.bus.queue-capacity=0"),
                "lifecycle.bus.queue-capacity",
                "at least 1");
        assertRefused(
                runner.withPropertyValues(
                        "lifecycle.bus.drain-timeout=9s", "spring.lifecycle.timeout-per-shutdown-phase=10s"),
                "lifecycle.bus.drain-timeout",
                "at most 8s");
    }

    @ImportAutoConfiguration(BusAutoConfiguration.class)
    static class Application {}

    @Test
    void aRefusalIsShownAsProblemAndAction(CapturedOutput output) {
        var application = new SpringApplicationBuilder(Application.class).web(WebApplicationType.NONE);
        assertThatThrownBy(() -> application.run("--lifecycle.bus.max-threads=0"))
                .hasRootCauseInstanceOf(SetupException.class);
        assertThat(output)
                .containsSubsequence(
                        "Description:", "lifecycle.bus.max-threads is 0.", "Action:", "Set it to at least 1");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void threadsAreVirtualWhereTheApplicationsAre() {
        onBus(runner.withPropertyValues("spring.threads.virtual.enabled=true"), bus -> {
            bus.on("where", payload -> HEARD.add(Thread.currentThread().toString()));
            bus.fire("where", 0);
            drain(bus);
            assertThat(HEARD).singleElement().asString().contains("VirtualThread", "lifecycle-bus-");
        });
    }
}
