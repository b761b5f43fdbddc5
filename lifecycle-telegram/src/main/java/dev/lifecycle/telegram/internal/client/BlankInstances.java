package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects of one {@code telegrambots-meta} class with nothing set. Its constructors refuse null for each field that
 * the library takes to be required, though Telegram leaves some of those out. So they get stand-ins, which are then removed.
 */
final class BlankInstances {

    private static final Map<Class<?>, Object> SIMPLE = Map.of(
            String.class,
            "",
            Integer.class,
            -1,
            Long.class,
            -1L,
            Double.class,
            -1d,
            Float.class,
            -1f,
            Boolean.class,
            false,
            boolean.class,
            false,
            int.class,
            0,
            List.class,
            List.of());

    /** How deep required objects may nest. It only ends the search in classes that require each other. */
    private static final int DEEPEST = 8;

    private final Constructor<?> constructor;
    private final Object[] standIns;
    private final List<Field> toClear = new ArrayList<>();

    private BlankInstances(Constructor<?> constructor, Object[] standIns) throws ReflectiveOperationException {
        this.constructor = constructor;
        this.standIns = standIns;
        constructor.setAccessible(true);
        Object sample = constructor.newInstance(standIns);
        for (Class<?> type = sample.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                    field.setAccessible(true);
                    if (isStandIn(field.get(sample))) {
                        toClear.add(field);
                    }
                }
            }
        }
    }

    /** Empty if no constructor of the class can be called. */
    static Optional<BlankInstances> of(Class<?> type) {
        return of(type, 0);
    }

    private static Optional<BlankInstances> of(Class<?> type, int depth) {
        if (depth > DEEPEST || Modifier.isAbstract(type.getModifiers())) {
            return Optional.empty();
        }
        return Stream.of(type.getDeclaredConstructors())
                .sorted(Comparator.comparingInt(Constructor::getParameterCount))
                .map(constructor -> through(constructor, depth))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static @Nullable BlankInstances through(Constructor<?> constructor, int depth) {
        try {
            return new BlankInstances(
                    constructor,
                    Stream.of(constructor.getParameterTypes())
                            .map(type -> standIn(type, depth))
                            .toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException refused) {
            return null;
        }
    }

    private static @Nullable Object standIn(Class<?> type, int depth) {
        if (SIMPLE.containsKey(type) || !TelegramJson.isApiObject(type)) {
            return SIMPLE.get(type);
        }
        JsonSubTypes family = type.getDeclaredAnnotation(JsonSubTypes.class);
        Stream<Class<?>> candidates =
                family == null ? Stream.of(type) : Stream.of(family.value()).map(JsonSubTypes.Type::value);
        return candidates
                .map(candidate -> of(candidate, depth + 1))
                .filter(Optional::isPresent)
                .findFirst()
                .map(found -> found.orElseThrow().create())
                .orElse(null);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isStandIn(@Nullable Object value) {
        return value != null && Stream.of(standIns).anyMatch(standIn -> standIn == value);
    }

    Object create() {
        try {
            Object blank = constructor.newInstance(standIns);
            for (Field field : toClear) {
                field.set(blank, null);
            }
            return blank;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("Could not create a " + constructor.getName(), failure);
        }
    }
}
