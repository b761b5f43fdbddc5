package dev.lifecycle.spring.bus;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Tells what an expression can read of a record. A record has no subclass, so what it lacks at start-up it lacks for good. */
final class RecordProperties {

    private RecordProperties() {}

    /** The declared type of the property, or null if there is none. */
    static @Nullable Class<?> typeOf(Class<?> record, String property) {
        String suffix = StringUtils.capitalize(property);
        for (String name : List.of(property, "get" + suffix, "is" + suffix, "get" + property, "is" + property)) {
            Method getter = ClassUtils.getMethodIfAvailable(record, name);
            if (getter != null) {
                return getter.getReturnType();
            }
        }
        Field field = ReflectionUtils.findField(record, property);
        return field == null ? null : field.getType();
    }

    static List<String> componentsOf(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }
}
