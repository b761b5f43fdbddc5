package dev.lifecycle.spring.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.spring.Require;
import dev.lifecycle.spring.internal.BeanMethod;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.core.env.Environment;

/** Turns {@link Require} into a policy. */
record Policies(ListableBeanFactory beans, Environment environment) {

    private static final Map<String, Policy> BUILT_IN = Map.of(
            "private", Policy.privateChat(),
            "group", Policy.group(),
            "chatAdmin", Policy.chatAdmin(),
            "chatCreator", Policy.chatCreator(),
            "botIsAdmin", Policy.botIsAdmin());
    /** The policies of all the annotations on a handler: its own, composed ones and inherited ones. */
    List<Policy> onMethod(BeanMethod<?> method) {
        return on(method.method()).map(guard -> of(guard, method)).toList();
    }

    /** The same for a bean's factory method and its class, which a proxy may hide from the container. */
    List<Policy> onBean(String name, Class<?> type) {
        return Stream.concat(beans.findAllAnnotationsOnBean(name, Require.class, false).stream(), on(type))
                .distinct()
                .map(guard -> of(guard, "bean '" + name + "'"))
                .toList();
    }

    private static Stream<Require> on(AnnotatedElement element) {
        return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).stream(Require.class)
                .map(MergedAnnotation::synthesize)
                .distinct();
    }

    /**
     * Builds the policy.
     *
     * @param place names where the annotation stands, for an error
     */
    private Policy of(Require annotation, Object place) {
        List<Policy> policies = new ArrayList<>();
        try {
            if (annotation.users().length > 0) {
                policies.add(Policy.users(
                        Stream.of(annotation.users()).flatMap(this::ids).toList()));
            }
            if (!annotation.value().isBlank() || policies.isEmpty()) {
                policies.add(PolicyExpression.parse(annotation.value(), this::named));
            }
        } catch (IllegalArgumentException unusable) {
            throw new SetupException(
                    "The @Require of " + place + " cannot be used: " + unusable.getMessage() + ".",
                    "Join the names " + new TreeSet<>(BUILT_IN.keySet())
                            + " and those of Policy beans with &, |, ! and "
                            + "parentheses, and set the properties that it names.");
        }
        Policy all = Policy.all(policies.toArray(Policy[]::new));
        return annotation.silent() ? all.silently() : all;
    }

    /** A property that stands alone is bound, so that it can be a YAML list too. */
    private Stream<String> ids(String text) {
        Matcher placeholder = Pattern.compile("\\$\\{([a-z0-9.-]+)(:[^}]*)?}").matcher(text);
        List<String> listed = placeholder.matches()
                ? Binder.get(environment)
                        .bind(placeholder.group(1), Bindable.listOf(String.class))
                        .orElse(null)
                : null;
        return (listed == null
                        ? Stream.of(
                                environment.resolveRequiredPlaceholders(text).split(","))
                        : listed.stream())
                .map(String::strip)
                .filter(id -> !id.isEmpty());
    }

    private Policy named(String name) {
        if (beans.containsBean(name) && beans.isTypeMatch(name, Policy.class)) {
            return beans.getBean(name, Policy.class);
        }
        Policy builtIn = BUILT_IN.get(name);
        if (builtIn == null) {
            throw new IllegalArgumentException("no policy is named '" + name + "'");
        }
        return builtIn;
    }
}
