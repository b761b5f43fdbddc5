package dev.lifecycle.spring.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/**
 * Finds the bean methods that carry one of Lifecycle's annotations. It works from the beans' types, so it creates no
 * bean, and it scans each class once for all the annotations. Thread-safe.
 */
public final class AnnotatedMethods implements SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(AnnotatedMethods.class);
    private static final String OUR_PACKAGES = "dev.lifecycle.spring.";

    // Reflection lists methods in no fixed order.
    private static final Comparator<Annotated> BY_SIGNATURE = Comparator.comparing(
                    (Annotated found) -> found.method.getName())
            .thenComparing(found -> found.method.toString());

    private final ConfigurableListableBeanFactory beans;

    @GuardedBy("this")
    private final Map<Class<?>, List<Annotated>> scanned = new HashMap<>();

    @GuardedBy("this")
    private final List<BeanMethod<?>> foundEarly = new ArrayList<>();

    @GuardedBy("this")
    private @Nullable Map<String, Class<?>> settled;

    @GuardedBy("this")
    private boolean singletonsExist;

    /** Creates one for the beans of that factory, without those of its parents. */
    public AnnotatedMethods(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /**
     * The methods with that annotation, in the order of their beans and then by name. Before a bean exists, only its
     * declared type is known; so the list is fullest once the singletons have been created.
     *
     * @throws dev.lifecycle.SetupException for a method that is static, or that its bean's proxy cannot reach
     */
    public synchronized <A extends Annotation> List<BeanMethod<A>> find(Class<A> annotationType) {
        List<BeanMethod<A>> found = new ArrayList<>();
        annotatedBeans().forEach((name, type) -> {
            for (Annotated candidate : requireNonNull(scanned.get(type))) {
                if (candidate.types.contains(annotationType)) {
                    A annotation = candidate.annotations.get(annotationType).synthesize();
                    found.add(new BeanMethod<>(beans, name, type, candidate.method, annotation));
                }
            }
        });
        found.forEach(BeanMethod::check);
        if (!singletonsExist) {
            foundEarly.addAll(found);
        }
        return found;
    }

    /** Once the singletons exist the types are final, so all kinds of annotation share one walk over the beans. */
    @GuardedBy("this")
    private Map<String, Class<?>> annotatedBeans() {
        if (settled != null) {
            return settled;
        }
        Map<String, Class<?>> types = new LinkedHashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : typeOf(name);
            if (type != null
                    && !scanned.computeIfAbsent(type, AnnotatedMethods::scan).isEmpty()) {
                types.put(name, type);
            }
        }
        settled = singletonsExist ? types : null;
        return types;
    }

    /** Checks the methods that were found before their beans existed. */
    @Override
    public synchronized void afterSingletonsInstantiated() {
        singletonsExist = true;
        foundEarly.forEach(BeanMethod::check);
        foundEarly.clear();
    }

    /** The class in which a bean's methods are looked for: the application's own, not its proxy. */
    public Class<?> classOf(String name) {
        return Objects.requireNonNullElse(typeOf(name), Object.class);
    }

    private @Nullable Class<?> typeOf(String name) {
        String scopedTarget = ScopedProxyUtils.getTargetBeanName(name);
        if (beans.containsBeanDefinition(scopedTarget)) {
            return typeOf(scopedTarget);
        }
        Object singleton = beans.containsSingleton(name) ? beans.getSingleton(name) : null;
        Class<?> type = singleton != null && AopUtils.isAopProxy(singleton)
                ? AopProxyUtils.ultimateTargetClass(singleton)
                : AutoProxyUtils.determineTargetClass(beans, name);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static List<Annotated> scan(Class<?> type) {
        if (type.getName().startsWith("org.springframework.") || type.getName().startsWith("java.")) {
            return List.of();
        }
        try {
            return MethodIntrospector.selectMethods(type, AnnotatedMethods::ourAnnotations).values().stream()
                    .sorted(BY_SIGNATURE)
                    .toList();
        } catch (IllegalStateException | LinkageError unreadable) {
            // A library's bean may name optional classes in its methods. That must not stop the application.
            log.warn("Cannot look for handlers in {}: {}", type.getName(), unreadable.toString());
            return List.of();
        }
    }

    private static @Nullable Annotated ourAnnotations(Method method) {
        MergedAnnotations annotations = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
        List<Class<?>> ours = new ArrayList<>();
        for (MergedAnnotation<?> annotation : annotations) {
            if (annotation.getType().getName().startsWith(OUR_PACKAGES)) {
                ours.add(annotation.getType());
            }
        }
        return ours.isEmpty() ? null : new Annotated(method, annotations, ours);
    }

    private record Annotated(Method method, MergedAnnotations annotations, List<Class<?>> types) {}
}
