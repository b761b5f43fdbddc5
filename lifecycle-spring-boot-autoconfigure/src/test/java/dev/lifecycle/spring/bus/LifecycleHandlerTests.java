package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ModuleLoad;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.AnnotatedHandlers;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.annotation.AliasFor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class LifecycleHandlerTests extends BusContextFixture {

    @Retention(RetentionPolicy.RUNTIME)
    @LifecycleHandler(priority = 5)
    @interface Urgent {
        @AliasFor(annotation = LifecycleHandler.class)
        String[] value();
    }

    static class Shapes {
        @LifecycleHandler("${event}")
        private void nothing() {
            HEARD.add("nothing");
        }

        @Urgent("order.paid")
        int payload(int cents) {
            return cents + 1;
        }

        @LifecycleHandler(
                value = {"order.*", "refund"},
                owner = "Audit")
        void named(Object payload, String event) {
            HEARD.add(event + " " + payload);
        }

        @LifecycleHandler
        ModuleLoad standard(ModuleLoad load) {
            HEARD.add(load.moduleName());
            return new ModuleLoad("changed", false);
        }

        @LifecycleHandler(
                value = {"first", "second"},
                once = true)
        void once() {
            HEARD.add("once");
        }

        @LifecycleHandler("fail")
        void fail() throws IOException {
            throw new IOException("own");
        }
    }

    private final ApplicationContextRunner shapes =
            runner.withBean("shapes", Shapes.class).withPropertyValues("event=order.paid");

    @Test
    void aMethodTakesNothingThePayloadOrAlsoTheName() {
        onBus(shapes, bus -> {
            assertThat(bus.emitSync("order.paid", 1)).isEqualTo(2);
            bus.to("Audit").emitSync("refund", 3);
            assertThat(bus.emitSync("module.load", new ModuleLoad("Chat", true)).success())
                    .isTrue();
            assertThat(HEARD).containsExactly("nothing", "order.paid 2", "refund 3", "Chat");
            bus.emitSync("fail", 0);
            assertThat(failures).singleElement().isInstanceOf(IOException.class);
        });
    }

    @Test
    void handlersAreSuspendedRestoredAndGoWithTheirBean() {
        shapes.run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            var handlers = context.getBean(AnnotatedHandlers.class);
            bus.emitSync("second", 0);
            bus.owner("shapes").close();
            assertThat(bus.listHooks()).containsOnlyKeys("order", "refund");
            handlers.restore("shapes");
            handlers.restore("shapes");
            bus.emitSync("first", 0);
            assertThat(HEARD).containsExactly("once");
            assertThat(bus.listHooks()).containsEntry("order.paid", 2);
            ((DefaultListableBeanFactory) context.getBeanFactory()).destroySingleton("shapes");
            assertThat(bus.listHooks()).isEmpty();
        });
    }

    static class Quiet {
        @LifecycleHandler("quiet")
        void on(String payload, String event) {}
    }

    @Test
    void aCallAllocatesNothingWithMetersOn() {
        onBus(runner.withBean(Quiet.class).withBean(SimpleMeterRegistry.class), bus -> {
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            IntStream.range(0, 1_000).forEach(i -> bus.emitSync("quiet", "x"));
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100_000; i++) {
                bus.emitSync("quiet", "x");
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
        });
    }

    @Test
    void aHotEventStillReachesEveryKindOfMethod() {
        onBus(shapes, bus -> {
            IntStream.range(0, 110_000).forEach(i -> {
                HEARD.clear();
                bus.emitSync("order.paid", 0);
            });
            HEARD.clear();
            assertThat(bus.emitSync("order.paid", 1)).isEqualTo(2);
            assertThat(HEARD).containsExactly("nothing", "order.paid 2");
        });
    }

    static class Base<T> {
        @LifecycleHandler("thing")
        public void on(T thing) {
            HEARD.add("base");
        }
    }

    static class Texts extends Base<String> {
        @Override
        public void on(String text) {
            HEARD.add(text);
        }
    }

    static class Longs extends Base<Long> {}

    @Test
    void anOverriddenGenericMethodRunsOnceForItsOwnType() {
        onBus(runner.withBean(Texts.class).withBean(Longs.class), bus -> {
            bus.emitSync("thing.new", "text");
            bus.emitSync("thing.new", 1);
            bus.emitSync("thing.new", 1L);
            assertThat(HEARD).containsExactly("text", "base");
            assertThat(failures).isEmpty();
        });
    }

    static class Counted {
        Counted() {
            HEARD.add("created");
        }

        @LifecycleHandler("ping")
        public void on() {
            HEARD.add("ping");
        }
    }

    @Test
    void aLazyBeanIsCreatedByItsFirstEvent() {
        onBus(
                runner.withBean(Counted.class)
                        .withInitializer(context ->
                                context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor())),
                bus -> {
                    assertThat(HEARD).isEmpty();
                    bus.emitSync("ping", 0);
                    bus.emitSync("ping", 0);
                    assertThat(HEARD).containsExactly("created", "ping", "ping");
                });
    }

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped extends Counted {}

    @Test
    void aScopedBeanIsCalledOnceThroughItsProxy() {
        onBus(runner.withUserConfiguration(Scoped.class), bus -> {
            bus.emitSync("ping", 0);
            bus.emitSync("ping", 0);
            assertThat(HEARD).containsExactly("created", "ping", "created", "ping");
        });
    }

    static class Reactive {
        @LifecycleHandler(value = "text", priority = 1)
        Mono<String> mono(String text) {
            return Mono.delay(Duration.ofMillis(1)).thenReturn(text + " mono");
        }

        @LifecycleHandler("text")
        Flux<String> flux(String text) {
            return Flux.just("first", text + " flux");
        }

        @LifecycleHandler("broken")
        Mono<Void> broken() {
            return Mono.error(new IOException());
        }
    }

    @Test
    void publishersAreSubscribedTo() {
        onBus(runner.withBean(Reactive.class), bus -> {
            assertThat(bus.emit("text", "x")).succeedsWithin(PATIENCE).isEqualTo("x mono flux");
            bus.fire("broken", 0);
            drain(bus);
            assertThat(failures).singleElement().isInstanceOf(IOException.class);
        });
    }

    static class Hidden implements Runnable {
        @Override
        public void run() {}

        @LifecycleHandler("a")
        public void hidden() {}
    }

    static class Private {
        @LifecycleHandler("a")
        private void secret() {}
    }

    static class Final {
        @LifecycleHandler("a")
        public final void fixed() {}
    }

    private ApplicationContextRunner proxied(Object target) {
        return runner.withBean("proxied", Object.class, () -> new ProxyFactory(target).getProxy());
    }

    @Test
    void aMethodThatTheProxyCannotReachIsRefused() {
        assertRefused(proxied(new Hidden()), "'proxied'", "Hidden.hidden", "proxy-target-class");
        assertRefused(proxied(new Private()), "'proxied'", "Private.secret", "public and not final");
        assertRefused(proxied(new Final()), "'proxied'", "Final.fixed", "public and not final");
    }

    static class Configurable {
        @LifecycleHandler("${event}")
        void on(String text) {}
    }

    static class Nameless {
        @LifecycleHandler
        void on() {}
    }

    static class TooMany {
        @LifecycleHandler("a")
        void on(String text, int number) {}
    }

    @Test
    void anUnusableMethodIsRefusedWithTheFix() {
        ApplicationContextRunner configurable = runner.withBean("shop", Configurable.class);
        assertRefused(
                configurable.withPropertyValues("event=module.load"),
                "'shop'",
                "Configurable.on",
                "Take a dev.lifecycle.hooks.ModuleLoad");
        assertRefused(configurable.withPropertyValues("event=a..b"), "empty segment");
        assertRefused(configurable, "'event'", "Set that property");
        assertRefused(runner.withBean(Nameless.class), "Take the event as a parameter, or name it");
        assertRefused(runner.withBean(TooMany.class), "Take nothing");
    }

    @Test
    void aNearMissOfAStandardNameGetsAWarning(CapturedOutput output) {
        onBus(
                runner.withBean(Configurable.class).withPropertyValues("event=module"),
                bus -> assertThat(output).doesNotContain("Did you mean"));
        onBus(
                runner.withBean(Configurable.class).withPropertyValues("event=module.lod"),
                bus -> assertThat(output).contains("Did you mean 'module.load'?"));
    }

    @Test
    void aChildContextsHandlersJoinItsParentsBusUntilItCloses() {
        runner.run(parent -> {
            var bus = parent.getBean(LifecycleBus.class);
            runner.withParent(parent).withBean(Counted.class).run(child -> bus.emitSync("ping", 0));
            bus.emitSync("ping", 0);
            assertThat(HEARD).containsExactly("created", "ping");
            assertThat(bus.owner("Parent").spawn(() -> {})).succeedsWithin(PATIENCE);
        });
    }
}
