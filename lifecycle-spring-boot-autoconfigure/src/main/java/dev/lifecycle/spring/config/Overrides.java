package dev.lifecycle.spring.config;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ConfigSet;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.LifecycleConfig;
import dev.lifecycle.spring.internal.Secrets;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/** The values that were set at run time, as the first source of the {@code Environment}. */
final class Overrides implements LifecycleConfig {

    private static final Pattern MALFORMED_KEY = Pattern.compile("^$|^\\.|\\.$|\\.\\.|[\\s=]");
    private static final Pattern KEY_THAT_BOOT_RELAXES = Pattern.compile("[\\w.\\[\\]-]+");

    private final ChangingSource source = new ChangingSource("lifecycleOverrides");
    private final ConfigurableEnvironment environment;
    private final LifecycleBus bus;

    private final Bindings bindings;

    Overrides(ConfigurableEnvironment environment, LifecycleBus bus, Bindings bindings) {
        this.bindings = bindings;
        this.environment = environment;
        this.bus = bus;
        environment.getPropertySources().addFirst(source);
    }

    @Override
    public boolean set(String key, Object value) {
        if (MALFORMED_KEY.matcher(key.replaceAll("\\[[^]]*]", "[]")).find()) {
            // Only up to an equals sign, after which a value may have been pasted.
            throw new IllegalArgumentException("'" + key.replaceFirst("(?s)=.*", "=")
                    + "' is not a property's name: it is empty, has an empty part, or holds a space or '='.");
        }
        String newValue = asText(key, value);
        String oldValue;
        synchronized (source) {
            oldValue = unresolvedValueOf(key);
            try {
                bindings.change(source, source.values.with(key, newValue));
            } catch (InvalidValuesException invalid) {
                throw new IllegalArgumentException(
                        "'" + key + "' keeps its value: " + invalid.getMessage() + ".", invalid);
            }
        }
        boolean changed = !newValue.equals(oldValue);
        if (changed && bus.hasHandlers(Hooks.CONFIG_SET)) {
            String shown = oldValue == null ? null : Secrets.inProperty(key, oldValue);
            bus.emitSync(Hooks.CONFIG_SET, new ConfigSet(key, shown, Secrets.inProperty(key, newValue)));
        }
        return changed;
    }

    private static String asText(String key, @Nullable Object value) {
        ConversionService conversions = ApplicationConversionService.getSharedInstance();
        if (value == null || !conversions.canConvert(value.getClass(), String.class)) {
            String kind = value == null ? "null" : "a " + value.getClass().getName();
            throw new IllegalArgumentException(
                    "The value for '" + key + "' is " + kind + ", which has no form as text.");
        }
        return Objects.toString(conversions.convert(value, String.class), "");
    }

    /** Resolved, a placeholder could bring a secret into the payload under a harmless key. */
    private @Nullable String unresolvedValueOf(String key) {
        for (PropertySource<?> candidate : environment.getPropertySources()) {
            Object value = ConfigurationPropertySources.isAttachedConfigurationPropertySource(candidate)
                    ? null
                    : valueIn(candidate, key);
            if (value != null) {
                return value.toString();
            }
        }
        return null;
    }

    private static @Nullable Object valueIn(PropertySource<?> candidate, String key) {
        Object exact = candidate.getProperty(key);
        if (exact != null || !KEY_THAT_BOOT_RELAXES.matcher(key).matches()) {
            return exact;
        }
        ConfigurationPropertySource relaxed = ConfigurationPropertySource.from(candidate);
        ConfigurationProperty found =
                relaxed == null ? null : relaxed.getConfigurationProperty(ConfigurationPropertyName.adapt(key, '.'));
        return found == null ? null : found.getValue();
    }
}
