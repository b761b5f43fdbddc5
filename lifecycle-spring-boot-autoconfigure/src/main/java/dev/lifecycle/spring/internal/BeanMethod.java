package dev.lifecycle.spring.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.Handler;
import java.lang.annotation.Annotation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** An annotated method of a bean. A lazy bean is created by the first call. Thread-safe. */
public final class BeanMethod<A extends Annotation> {

    private final ConfigurableListableBeanFactory beans;
    private final String beanName;
    private final Class<?> beanType;
    private final Method method;
    private final A annotation;
    private final @Nullable KotlinFunction kotlin;
    private volatile @Nullable Bound singleton;
    private volatile @Nullable DirectCall direct;

    BeanMethod(ConfigurableListableBeanFactory beans, String beanName, Class<?> beanType, Method method, A annotation) {
        this.beans = beans;
        this.beanName = beanName;
        this.beanType = beanType;
        this.method = method;
        this.annotation = annotation;
        this.kotlin = KotlinDetector.isKotlinType(method.getDeclaringClass()) ? asKotlinFunction() : null;
    }

    private @Nullable KotlinFunction asKotlinFunction() {
        String result = method.getReturnType().getName();
        boolean usesCoroutines = KotlinDetector.isSuspendingFunction(method)
                || result.equals(KotlinFunction.FLOW)
                || result.equals(KotlinFunction.DEFERRED);
        if (usesCoroutines
                && !ClassUtils.isPresent("kotlinx.coroutines.reactor.MonoKt", BeanMethod.class.getClassLoader())) {
            throw refuse(
                    "It uses coroutines, which Spring runs through Reactor.",
                    "Add org.jetbrains.kotlinx:kotlinx-coroutines-reactor.");
        }
        if (KotlinDetector.isKotlinReflectPresent()) {
            return KotlinFunction.of(method);
        }
        // The compiler puts a dash in the name of a function with value classes.
        if (usesCoroutines || method.getName().contains("-")) {
            throw refuse(
                    "It uses coroutines or value classes, which need Kotlin's reflection.",
                    "Add org.jetbrains.kotlin:kotlin-reflect.");
        }
        return null;
    }

    /** The method's name as it is written in the source. */
    public String name() {
        return kotlin != null ? kotlin.name() : method.getName();
    }

    /** The name of the bean. */
    public String beanName() {
        return beanName;
    }

    /** The class that the application wrote, not its proxy. */
    public Class<?> beanType() {
        return beanType;
    }

    /** The most specific declaration of the method. */
    public Method method() {
        return method;
    }

    /** The annotation, merged from meta-annotations and overridden methods. */
    public A annotation() {
        return annotation;
    }

    /**
     * The types of the parameters, with type variables resolved against the bean's class. A Kotlin value class shows as
     * its underlying type, and a primitive with a default value as its wrapper.
     */
    public List<ResolvableType> parameterTypes() {
        return IntStream.range(0, parameterCount())
                .mapToObj(this::parameterType)
                .toList();
    }

    /** The class of the objects that the parameter stands for: unlike {@link #parameterTypes}, a value class itself. */
    public Class<?> parameterClass(int index) {
        Class<?> valueClass = kotlin == null ? null : kotlin.valueClassAt(index);
        return valueClass != null ? valueClass : parameterType(index).toClass();
    }

    /** The type of what {@link #invoke} returns. Kotlin's coroutines show as a {@code Mono} or a {@code Flux}. */
    public ResolvableType returnType() {
        return kotlin != null ? kotlin.returnType(beanType) : ResolvableType.forMethodReturnType(method, beanType);
    }

    private int parameterCount() {
        return kotlin != null ? kotlin.parameterCount() : method.getParameterCount();
    }

    private ResolvableType parameterType(int index) {
        ResolvableType type = ResolvableType.forMethodParameter(method, index, beanType);
        return kotlin != null && kotlin.hasDefault(index) && type.toClass().isPrimitive()
                ? ResolvableType.forClass(ClassUtils.resolvePrimitiveIfNecessary(type.toClass()))
                : type;
    }

    /** Calls the method through the bean's proxy, and throws what the method throws. */
    public @Nullable Object invoke(@Nullable Object... args) throws Exception {
        Bound bound = bind();
        try {
            return kotlin != null ? kotlin.call(bound.bean, bound.method, args) : bound.method.invoke(bound.bean, args);
        } catch (InvocationTargetException e) {
            throw thrownBy(e.getTargetException());
        }
    }

    /** As {@link #invoke} for a method of at most two parameters, which gets those it takes. It allocates nothing. */
    public @Nullable Object invokeWithUpToTwo(@Nullable Object first, @Nullable String second) throws Exception {
        DirectCall call = direct;
        return call == null ? invokeUnprepared(first, second) : call.handle(first, second);
    }

    /** What {@link #invokeWithUpToTwo} calls; null before its first use, and for a bean that is not a singleton. */
    public @Nullable Handler<@Nullable Object> direct() {
        return direct;
    }

    /**
     * A start-up failure that names the bean and the method.
     *
     * @param problem a whole sentence, such as "It takes three parameters."
     */
    public SetupException refuse(String problem, String fix) {
        return new SetupException(this + " cannot be used. " + problem, fix);
    }

    /** Resolves the placeholders in one of the annotation's values, and refuses the method if one has no value. */
    public String resolve(String text, Environment environment) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException unresolved) {
            throw refuse(unresolved.getMessage() + ".", "Set that property, or give the placeholder a default.");
        }
    }

    @Override
    public String toString() {
        return "@%s method %s.%s of bean '%s'"
                .formatted(annotation.annotationType().getSimpleName(), beanType.getSimpleName(), name(), beanName);
    }

    /** Refuses a method that cannot be called, as far as that is known without creating the bean. */
    void check() {
        if (Modifier.isStatic(method.getModifiers())) {
            throw refuse("It is static.", "Make it an instance method.");
        }
        if (beans.containsSingleton(beanName)) {
            bind();
        }
    }

    private @Nullable Object invokeUnprepared(@Nullable Object first, @Nullable String second) throws Exception {
        if (kotlin != null || !DirectCall.isAvailable() || !isSettled()) {
            return invoke(Arrays.copyOf(new Object[] {first, second}, parameterCount()));
        }
        Bound bound = bind();
        direct = DirectCall.of(bound.bean, bound.method);
        return invokeWithUpToTwo(first, second);
    }

    private Bound bind() {
        Bound bound = singleton;
        if (bound == null) {
            Object bean = beans.getBean(beanName);
            bound = new Bound(bean, reachableOn(bean));
            if (isSettled()) {
                singleton = bound;
            }
        }
        return bound;
    }

    /** Whether every call goes to the same object. One that is still being created may yet be wrapped in a proxy. */
    private boolean isSettled() {
        return beans.isSingleton(beanName) && !beans.isCurrentlyInCreation(beanName);
    }

    private Method reachableOn(Object bean) {
        if (AopUtils.isCglibProxy(bean) && !isOverridableBy(bean.getClass())) {
            throw refuse(
                    "The bean is behind a class proxy, which cannot pass on a call to a method that is private, final, "
                            + "or package-private in another package.",
                    "Make the method public and not final.");
        }
        Method reachable;
        try {
            reachable = MethodIntrospector.selectInvocableMethod(method, bean.getClass());
        } catch (IllegalStateException notOnAnInterface) {
            throw refuse(
                    "The bean is behind a JDK proxy, and none of its interfaces declares the method.",
                    "Declare it on one of them, or set spring.aop.proxy-target-class=true.");
        }
        ReflectionUtils.makeAccessible(reachable);
        return reachable;
    }

    private boolean isOverridableBy(Class<?> proxy) {
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers)) {
            return false;
        }
        return Modifier.isPublic(modifiers)
                || Modifier.isProtected(modifiers)
                || method.getDeclaringClass().getPackage().equals(proxy.getPackage());
    }

    static Exception thrownBy(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof Exception exception ? exception : new UndeclaredThrowableException(failure);
    }

    private record Bound(Object bean, Method method) {}
}
