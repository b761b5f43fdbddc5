package dev.lifecycle.bus.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.testing.Logs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingTemplateTests {

    /** Counts the calls of three handlers, over more events than make a route hot. */
    public static final class HotEvent implements Callable<Integer> {

        @Override
        public Integer call() {
            var calls = new AtomicInteger();
            try (var bus = new LifecycleBus()) {
                IntStream.range(0, 3).forEach(i -> bus.on("hot", payload -> calls.incrementAndGet()));
                IntStream.range(0, Link.HOT + 10).forEach(i -> bus.emitSync("hot", i));
            }
            return calls.get();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHotEventNeedsNoTemplate(boolean damaged) throws Exception {
        try (var logs = new Logs()) {
            Class<?> hotEvent = new WithoutTemplate(damaged).loadClass(HotEvent.class.getName());

            assertThat(((Callable<?>) hotEvent.getConstructor().newInstance()).call())
                    .isEqualTo(3 * (Link.HOT + 10));
            assertThat(logs.containing("LinkTemplate")).hasSize(1);
        }
    }

    /** Loads Lifecycle's classes anew, as from a jar in which the template is missing or damaged. */
    private static final class WithoutTemplate extends ClassLoader {

        private final boolean damaged;

        WithoutTemplate(boolean damaged) {
            super(MissingTemplateTests.class.getClassLoader());
            this.damaged = damaged;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null || !name.startsWith("dev.lifecycle.")) {
                return loaded != null ? loaded : super.loadClass(name, resolve);
            }
            try (InputStream in = super.getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            if (name.endsWith("LinkTemplate.class")) {
                return damaged ? new ByteArrayInputStream(new byte[16]) : null;
            }
            return super.getResourceAsStream(name);
        }
    }
}
