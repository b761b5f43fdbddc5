package dev.lifecycle.spring.config;

import dev.lifecycle.spring.internal.Secrets;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Properties in their order, found under any relaxed spelling of their names. Immutable. */
final class Values {

    static final Values NONE = new Values(Map.of());

    private final Map<String, String> asWritten;
    private final Map<String, String> byUniformName = new HashMap<>();

    Values(Map<String, String> asWritten) {
        this.asWritten = new LinkedHashMap<>(asWritten);
        asWritten.forEach((name, value) -> byUniformName.put(uniform(name), value));
    }

    @Nullable
    String get(String name) {
        String exact = asWritten.get(name);
        return exact != null || asWritten.isEmpty() ? exact : byUniformName.get(uniform(name));
    }

    String[] names() {
        return asWritten.keySet().toArray(String[]::new);
    }

    /** These values with that one, in place of any other spelling of its name. */
    Values with(String name, String value) {
        Map<String, String> changed = new LinkedHashMap<>(asWritten);
        String uniform = uniform(name);
        changed.keySet().removeIf(other -> uniform(other).equals(uniform));
        changed.put(name, value);
        return new Values(changed);
    }

    boolean sameAs(Values other) {
        return byUniformName.equals(other.byUniformName);
    }

    boolean hasAllNamesOf(Values other) {
        return byUniformName.keySet().containsAll(other.byUniformName.keySet());
    }

    Map<String, String> masked() {
        Map<String, String> masked = new LinkedHashMap<>(asWritten);
        masked.replaceAll(Secrets::inProperty);
        return Collections.unmodifiableMap(masked);
    }

    /** Boot's rule, which its own name type applies only to ASCII: case, dashes and underscores count only in brackets. */
    private static String uniform(String name) {
        var uniform = new StringBuilder(name.length());
        boolean bracketed = false;
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            bracketed = next == '[' || (bracketed && next != ']');
            if (bracketed) {
                uniform.append(next);
            } else if (next != '-' && next != '_') {
                uniform.append(Character.toLowerCase(next));
            }
        }
        return uniform.toString();
    }
}
