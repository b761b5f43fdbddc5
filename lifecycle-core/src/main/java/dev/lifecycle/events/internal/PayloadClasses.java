package dev.lifecycle.events.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the classes in a payload. JSON does not name them, so a value that is declared as {@code Object} or by a type
 * variable comes back as a map or as another kind of number.
 */
final class PayloadClasses {

    private final Set<Class<?>> found = new LinkedHashSet<>();
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private PayloadClasses() {}

    static Set<Class<?>> within(Object payload) {
        var walk = new PayloadClasses();
        walk.visit(payload);
        return walk.found;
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
