package dev.lifecycle.events.internal;

import dev.lifecycle.bus.EventEnvelope;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that stored events may have. A stored name is only ever looked up here, and never loaded, so whoever can
 * write to the tables cannot choose what Jackson creates. Thread-safe.
 */
final class EventTypes {

    /** Values of these are stored under the interface's name, whatever implements it. */
    private static final List<Class<?>> COLLECTIONS = List.of(Map.class, List.class, Set.class);

    private static final List<Class<?>> VALUES = List.of(
            String.class,
            Boolean.class,
            Integer.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            UUID.class,
            Instant.class,
            LocalDate.class,
            Duration.class,
            EventEnvelope.class);

    private final Map<String, Class<?>> byName = new ConcurrentHashMap<>();

    private final Set<Class<?>> searched = ConcurrentHashMap.newKeySet();
    private final Function<Set<Class<?>>, Collection<Class<?>>> subtypes;

    /**
     * Creates one that knows the usual values and the listed classes.
     *
     * @param subtypes finds the application's subclasses of types that are neither final nor sealed
     */
    EventTypes(List<Class<?>> listed, Function<Set<Class<?>>, Collection<Class<?>>> subtypes) {
        this.subtypes = subtypes;
        Stream.of(COLLECTIONS, VALUES, listed).flatMap(List::stream).forEach(this::add);
    }

    /** The class under whose name the payload is stored. */
    static Class<?> storedTypeOf(Object payload) {
        if (payload instanceof Enum<?> constant) {
            return constant.getDeclaringClass();
        }
        for (Class<?> collection : COLLECTIONS) {
            if (collection.isInstance(payload) && payload.getClass().getName().startsWith("java.")) {
                return collection;
            }
        }
        return payload.getClass();
    }

    /** Adds the types that handlers take, with their subclasses. */
    void addDeclared(Set<Class<?>> declared) {
        declared.forEach(this::add);
        Set<Class<?>> open = declared.stream()
                .flatMap(EventTypes::withPermitted)
                .filter(type -> isOpen(type) && !searched.contains(type))
                .collect(Collectors.toSet());
        if (!open.isEmpty()) {
            subtypes.apply(open).forEach(this::add);
            searched.addAll(open);
        }
    }

    private void add(Class<?> type) {
        withPermitted(type).forEach(known -> byName.put(known.getName(), known));
    }

    private static Stream<Class<?>> withPermitted(Class<?> type) {
        Stream<Class<?>> permitted = type.isSealed() ? Stream.of(type.getPermittedSubclasses()) : Stream.empty();
        return Stream.concat(Stream.of(type), permitted.flatMap(EventTypes::withPermitted));
    }

    /** The JDK's own types are left out: through {@code Object} or {@code Serializable} any class would be known. */
    private static boolean isOpen(Class<?> type) {
        return !type.isSealed()
                && !Modifier.isFinal(type.getModifiers())
                && !type.getName().startsWith("java.");
    }

    @Nullable
    Class<?> find(String name) {
        return byName.get(name);
    }
}
