package dev.lifecycle.spring.config;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.spring.internal.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.bind.validation.ValidationBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.validation.MessageInterpolatorFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.validation.Validator;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.LocalValidatorFactoryBean;

/** A properties class, and the object that it was last bound to. */
final class Binding<T> implements Supplier<T> {

    private final String prefix;
    private final Class<T> type;
    private final List<Validator> validators = new ArrayList<>();
    private volatile @Nullable T current;

    Binding(String prefix, Class<T> type) {
        this.prefix = prefix;
        this.type = type;
        if (AnnotatedElementUtils.hasAnnotation(type, Validated.class)) {
            validators.add(constraintsOf(type));
        }
        validators.add(Validator.forInstanceOf(Validator.class, (bound, errors) -> bound.validate(bound, errors)));
    }

    private static Validator constraintsOf(Class<?> type) {
        if (!ClassUtils.isPresent("jakarta.validation.Validator", Binding.class.getClassLoader())) {
            throw new SetupException(
                    type.getName() + " is @Validated, but nothing can check its constraints.",
                    "Add spring-boot-starter-validation.");
        }
        return BeanValidation.newValidator();
    }

    @Override
    public T get() {
        return requireNonNull(current);
    }

    /** Binds and checks a new object, and returns what makes it the current one. */
    Runnable prepare(Binder binder) throws InvalidValuesException {
        ConfigurationProperties annotation =
                AnnotatedElementUtils.findMergedAnnotation(type, ConfigurationProperties.class);
        BindHandler handler = annotation == null || annotation.ignoreUnknownFields()
                ? BindHandler.DEFAULT
                : new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        List<String> secrets = new ArrayList<>();
        handler = new AbstractBindHandler(handler) {
            @Override
            public @Nullable Object onSuccess(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
                noteSecret(name, result, secrets);
                return super.onSuccess(name, target, context, result);
            }
        };
        try {
            T bound = binder.bindOrCreate(
                    prefix,
                    Bindable.of(type),
                    new ValidationBindHandler(handler, validators.toArray(Validator[]::new)));
            return () -> current = bound;
        } catch (BindException failure) {
            throw new InvalidValuesException(failure, secrets);
        }
    }

    private static void noteSecret(ConfigurationPropertyName name, Object bound, List<String> secrets) {
        if (bound instanceof String text
                && !text.isEmpty()
                && Secrets.inProperty(name.toString(), text).equals(Secrets.MASK)) {
            secrets.add(text);
        }
    }

    /** Apart, because Bean Validation is optional. */
    private static final class BeanValidation {

        static Validator newValidator() {
            var validator = new LocalValidatorFactoryBean();
            validator.setMessageInterpolator(new MessageInterpolatorFactory().getObject());
            validator.afterPropertiesSet();
            return validator;
        }
    }
}
