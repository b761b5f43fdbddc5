package dev.lifecycle.bus.internal;

/** Makes text of the keys that order events. */
final class EventKeys {

    private static final ClassValue<Boolean> HAS_TEXT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("toString").getDeclaringClass() != Object.class;
            } catch (NoSuchMethodException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    };

    private EventKeys() {}

    /** Refuses a key whose text would be its identity: equal keys would then not be ordered, and nobody would notice. */
    static String textOf(Object key, String event) {
        if (!HAS_TEXT.get(key.getClass())) {
            throw new IllegalArgumentException(
                    ("The key of '%s' is a %s, which has no toString of its own. Use a String, "
                                    + "a number, a UUID or a record.")
                            .formatted(event, key.getClass().getTypeName()));
        }
        return key.toString();
    }
}
