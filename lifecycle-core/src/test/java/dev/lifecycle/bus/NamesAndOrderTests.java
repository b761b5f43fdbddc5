package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.lifecycle.bus.internal.EngineProbe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesAndOrderTests extends BusFixture {

    @ParameterizedTest
    @CsvSource({
        "'', blank",
        "' ', blank",
        "a..b, empty segment",
        ".a, empty segment",
        "a., empty segment",
        "'a. .b', empty segment",
        ".*, empty segment",
        "a*, misplaces",
        "*.a, misplaces",
        "a.*.b, misplaces",
        "*.*, misplaces"
    })
    void malformedNamesAreRefusedWithTheCause(String name, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.on(name, heard::add))
                .withMessageContaining(cause);
        assertThatIllegalArgumentException().isThrownBy(() -> bus.fire(name, 1)).withMessageContaining(cause);
    }

    @Test
    void theWildcardAndOverlongNamesCannotBeTriggered() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.emitSync("*", 1))
                .withMessageContaining("not triggered");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.emitSync("a".repeat(513), 1))
                .withMessageContaining("512");
    }

    @Test
    void aHandlerLearnsTheNameThatWasTriggered() {
        bus.on("adapter.*", (payload, event) -> heard.add(event));
        bus.emitSync("adapter.event.receive", "x");
        bus.emitSync("adapter", "x");
        bus.emitSync("adapters", "x");
        assertThat(heard).containsExactly("adapter.event.receive", "adapter");
        assertThat(bus.listHooks()).containsExactly(entry("adapter", 1));
    }

    @Test
    void anUnfitPayloadIsSkippedOnAParentAndAFailureOnTheExactName() {
        bus.on(Hook.of("*", String.class), heard::add);
        bus.on(Hook.of("a", String.class), heard::add);
        bus.owner("Exact").on(Hook.of("a.b", String.class), heard::add);
        bus.emitSync("a.b", 7);
        assertThat(heard).isEmpty();
        assertThat(failures).singleElement().satisfies(failure -> {
            assertThat(failure.owner()).isEqualTo("Exact");
            assertThat(failure.error()).hasMessageContainingAll("String", "Integer", "a.b");
        });
    }

    @Test
    void anAbsentPayloadReachesExactAndUntypedHandlers() {
        bus.on(Hook.of("a.b", String.class), text -> heard.add("exact " + text));
        bus.on(Hook.of("a", String.class), text -> heard.add("typed parent"));
        bus.on("a", payload -> heard.add("parent " + payload));
        bus.emitSync("a.b", null);
        assertThat(heard).containsExactly("exact null", "parent null");
    }

    @Test
    void namesMadeAtRunTimeStayBounded() {
        bus.on("order", payload -> {});
        for (int i = 0; i < 100_000; i++) {
            bus.once("order." + i + ".paid", payload -> {});
            bus.emitSync("order." + i + ".paid", i);
        }
        bus.emitSync(Hook.observed("late", String.class), "x");
        assertThat(EngineProbe.knownNames(bus)).isLessThan(2 * EngineProbe.SPARE_NAMES);
        assertThat(bus.listHooks()).containsExactly(entry("order", 1));
        assertThat(bus.statistics().eventCounts()).hasSize(502).contains(entry("other", 99_500L), entry("late", 1L));
    }

    private record Expected(String name, int priority, String owner, Registration registration) {

        boolean hears(String event) {
            return name.equals("*") || name.equals(event) || event.startsWith(name + ".");
        }

        int specificity() {
            return name.equals("*") ? 0 : name.length();
        }
    }

    @Test
    void anyHistoryOfChangesGivesTheOrderOfAPlainModel() {
        var random = new Random(2);
        List<Expected> model = new ArrayList<>();
        List<Object> called = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            String name = randomName(random);
            String owner = "o" + random.nextInt(3);
            if (random.nextInt(40) > model.size()) {
                String listened = random.nextInt(8) == 0 ? "*" : name;
                int priority = new int[] {Integer.MIN_VALUE, 0, 0, 1, Integer.MAX_VALUE}[random.nextInt(5)];
                var self = new AtomicReference<Expected>();
                Registration registration = bus.owner(owner).register(listened, priority, x -> called.add(self.get()));
                self.set(new Expected(listened, priority, owner, registration));
                model.add(self.get());
            } else {
                model.remove(random.nextInt(model.size())).registration().close();
            }
            bus.emitSync(name + ".n" + step, step); // so that names are swept along the way
            String event = randomName(random);
            boolean directed = random.nextBoolean();
            List<Expected> expected = model.stream()
                    .filter(handler -> handler.hears(event))
                    .filter(handler -> !directed || (handler.owner().equals(owner) && handler.specificity() > 0))
                    .sorted(Comparator.comparingInt(Expected::priority)
                            .thenComparingInt(Expected::specificity)
                            .reversed())
                    .toList();
            Emitter emitter = directed ? bus.to(owner) : bus;
            called.clear();
            emitter.emitSync(event, step);
            assertThat(called).as("step %d", step).isEqualTo(expected);
            assertThat(emitter.hasHandlers(event)).isEqualTo(!expected.isEmpty());
        }
    }

    @Test
    void aNameIsAcceptedExactlyWhenItFitsTheGrammar() {
        var random = new Random(3);
        for (int i = 0; i < 5_000; i++) {
            var text = new StringBuilder();
            random.ints(random.nextInt(7), 0, 5).forEach(letter -> text.append("aя..*".charAt(letter)));
            String name = text.toString();
            if (name.matches("\\*|[aя]+(\\.[aя]+)*(\\.\\*)?")) {
                assertThat(Hook.of(name, Object.class).name()).isEqualTo(name.replace(".*", ""));
            } else {
                assertThatIllegalArgumentException().as(name).isThrownBy(() -> Hook.of(name, Object.class));
            }
        }
    }

    private static String randomName(Random random) {
        return String.join(
                ".",
                random.ints(1 + random.nextInt(3), 1, 3).mapToObj("a"::repeat).toList());
    }
}
