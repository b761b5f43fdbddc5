package dev.lifecycle.spring.config;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.spring.LiveProperties;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesBinding;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.util.function.SingletonSupplier;

/** The bound properties classes. Each change of values passes through here, and is made only if all of them accept it. */
final class Bindings implements LiveProperties {

    @GuardedBy("this")
    private final Map<Key, Binding<?>> bindings = new LinkedHashMap<>();

    private final ConfigurableEnvironment environment;
    private final Supplier<ConversionService> conversions;

    Bindings(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        this.environment = environment;
        this.conversions = SingletonSupplier.of(() -> {
            var service = new ApplicationConversionService();
            ApplicationConversionService.addBeans(service, beans, ConfigurationPropertiesBinding.VALUE);
            return service;
        });
    }

    @Override
    public <T> Supplier<T> bind(Class<T> type) {
        ConfigurationProperties annotation =
                AnnotatedElementUtils.findMergedAnnotation(type, ConfigurationProperties.class);
        if (annotation == null) {
            throw new SetupException(
                    type.getName() + " has no @ConfigurationProperties, so its prefix is unknown.",
                    "Add the annotation, or call bind(prefix, type).");
        }
        return bind(annotation.prefix(), type);
    }

    /** Binding the same class again gives the same supplier, so that a caller need not keep it. */
    @Override
    @SuppressWarnings("unchecked") // the type is part of the key
    public <T> Supplier<T> bind(String prefix, Class<T> type) {
        // Creates the application's converters, which must not happen under the lock.
        ConversionService converters = conversions.get();
        synchronized (this) {
            return (Supplier<T>) bindings.computeIfAbsent(new Key(prefix, type), key -> {
                var binding = new Binding<>(prefix, type);
                try {
                    binding.prepare(binderWith(null, converters)).run();
                } catch (InvalidValuesException invalid) {
                    throw new SetupException(
                            "Cannot bind " + type.getName() + ": " + invalid.getMessage() + ".",
                            "Correct the configuration.");
                }
                return binding;
            });
        }
    }

    /** Gives the source the values and each class a new object, or changes nothing. */
    synchronized void change(ChangingSource source, Values values) throws InvalidValuesException {
        List<Runnable> updates = new ArrayList<>();
        if (!bindings.isEmpty()) {
            var candidate = new ChangingSource(source.getName());
            candidate.values = values;
            Binder binder = binderWith(candidate, conversions.get());
            for (Binding<?> binding : bindings.values()) {
                updates.add(binding.prepare(binder));
            }
        }
        source.values = values;
        updates.forEach(Runnable::run);
    }

    /** On a copy of the sources, so that nobody else sees values that may yet be refused. */
    private Binder binderWith(@Nullable ChangingSource candidate, ConversionService converters) {
        var sources = new MutablePropertySources();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                sources.addLast(candidate != null && candidate.getName().equals(source.getName()) ? candidate : source);
            }
        }
        return new Binder(
                ConfigurationPropertySources.from(sources),
                new PropertySourcesPlaceholdersResolver(sources),
                converters);
    }

    private record Key(String prefix, Class<?> type) {}
}
