package dev.lifecycle.events.internal;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the classes in a payload. JSON does not name them, so a value that is declared as {@code Object} or by a type
 * variable comes back as a map or as another kind of number.
 */
final class PayloadClasses {

    private static final Set<Class<?>> PLAIN =
            Set.of(String.class, UUID.class, Boolean.class, Integer.class, Long.class, Instant.class, LocalDate.class);

    private final Set<Class<?>> found = new LinkedHashSet<>();
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private PayloadClasses() {}

    static Set<Class<?>> within(Object payload) {
        var walk = new PayloadClasses();
        walk.visit(payload);
        return walk.found;
    }

    /**
     * Whether it is a record of numbers, texts and ids alone, which no annotation of Jackson's changes. If one value of such
     * a class can be read back, all can.
     */
    static boolean isPlainRecord(Class<?> type) {
        if (!type.isRecord() || type.getInterfaces().length > 0) {
            return false;
        }
        return Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .allMatch(part -> part.isPrimitive() || PLAIN.contains(part))
                && Stream.<AnnotatedElement[]>of(
                                new AnnotatedElement[] {type},
                                type.getDeclaredFields(),
                                type.getDeclaredMethods(),
                                type.getDeclaredConstructors())
                        .flatMap(Stream::of)
                        .allMatch(element -> element.getAnnotations().length == 0);
    }

    private void visit(@Nullable Object value) {
        if (value == null || !visited.add(value)) {
            return;
        }
        if (value instanceof Map<?, ?> map) {
            map.keySet().forEach(this::visit);
            map.values().forEach(this::visit);
        } else if (value instanceof Collection<?> items) {
            items.forEach(this::visit);
        } else if (value instanceof Object[] items) {
            visit(Arrays.asList(items));
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(this::visit);
        } else {
            found.add(value.getClass());
            visitFields(value);
        }
    }

    private void visitFields(Object value) {
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (isStored(field) && field.trySetAccessible()) {
                    try {
                        visit(field.get(value));
                    } catch (IllegalAccessException impossible) {
                        throw new IllegalStateException(impossible);
                    }
                }
            }
        }
    }

    private static boolean isStored(Field field) {
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic()
                && !field.isAnnotationPresent(com.fasterxml.jackson.annotation.JsonIgnore.class);
    }
}
