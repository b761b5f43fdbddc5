package dev.lifecycle.spring.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Baggage;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kotlin.Unit;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KType;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.jvm.KCallablesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CoroutinesUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.PropagationContextElement;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A Kotlin function that cannot be called as its JVM method looks: it suspends, returns a {@code Flow} or a
 * {@code Deferred}, or has value classes or default values. Its asynchronous results come out as a {@code Mono} or a
 * {@code Flux}. Loaded only if kotlin-reflect is present. Thread-safe.
 */
final class KotlinFunction {

    // By name, as the coroutines library may be left off the classpath.
    static final String FLOW = "kotlinx.coroutines.flow.Flow";
    static final String DEFERRED = "kotlinx.coroutines.Deferred";

    private final Method method;
    private final KFunction<?> function;

    /** Those of the JVM method, without the continuation. */
    private final List<KParameter> parameters;

    private KotlinFunction(Method method, KFunction<?> function) {
        this.method = method;
        this.function = function;
        this.parameters = function.getParameters().stream()
                .filter(parameter -> parameter.getKind() != KParameter.Kind.INSTANCE)
                .toList();
    }

    /** Null if the method can be called as a Java method is. */
    static @Nullable KotlinFunction of(Method method) {
        KFunction<?> function = ReflectJvmMapping.getKotlinFunction(method);
        if (function == null) {
            return null;
        }
        boolean special = function.isSuspend()
                || isAsynchronous(method.getReturnType())
                || valueClassOf(function.getReturnType()) != null
                || function.getParameters().stream()
                        .anyMatch(parameter -> parameter.isOptional() || valueClassOf(parameter.getType()) != null);
        if (!special) {
            return null;
        }
        KCallablesJvm.setAccessible(function, true);
        return new KotlinFunction(method, function);
    }

    /** Without the suffix that the compiler adds for value classes. */
    String name() {
        return function.getName();
    }

    int parameterCount() {
        return parameters.size();
    }

    boolean hasDefault(int index) {
        return parameters.get(index).isOptional();
    }

    /** The value class that the parameter is declared as, if it is one. */
    @Nullable
    Class<?> valueClassAt(int index) {
        return valueClassOf(parameters.get(index).getType());
    }

    /** The type of what {@link #call} returns. */
    ResolvableType returnType(Class<?> beanType) {
        // For a suspending function this is the declared type, not the JVM method's Object.
        ResolvableType declared = ResolvableType.forType(
                new MethodParameter(method, -1).getGenericParameterType(), ResolvableType.forClass(beanType));
        Class<?> type = declared.toClass();
        if (isAsynchronous(type)) {
            return Coroutines.wrap(type.getName().equals(FLOW), declared.getGeneric(0));
        }
        return function.isSuspend() ? Coroutines.wrap(false, declared) : declared;
    }

    /**
     * Calls the function. An argument for a value class may be an instance of it or its underlying value. Null stands for
     * the default value, where there is one.
     */
    @Nullable
    Object call(Object bean, Method reachable, @Nullable Object[] args) throws ReflectiveOperationException {
        if (function.isSuspend()) {
            @Nullable Object[] underlying = new Object[args.length + 1]; // the last is for the continuation
            for (int index = 0; index < args.length; index++) {
                underlying[index] = unboxed(args[index], valueClassAt(index));
            }
            return Coroutines.start(reachable, bean, underlying);
        }
        // Behind a JDK proxy the method is that of an interface, which is a function of its own.
        KFunction<?> target =
                reachable.equals(method) ? function : requireNonNull(ReflectJvmMapping.getKotlinFunction(reachable));
        List<KParameter> all = target.getParameters();
        Map<KParameter, @Nullable Object> values = new HashMap<>();
        values.put(all.get(0), bean);
        for (int index = 0; index < args.length; index++) {
            if (args[index] != null || !hasDefault(index)) {
                values.put(all.get(index + 1), boxed(args[index], valueClassAt(index)));
            }
        }
        Object result = target.callBy(values);
        if (result == null || result instanceof Unit) {
            return null;
        }
        return isAsynchronous(method.getReturnType()) ? Coroutines.toPublisher(result) : result;
    }

    private static boolean isAsynchronous(Class<?> type) {
        return type.getName().equals(FLOW) || type.getName().equals(DEFERRED);
    }

    private static @Nullable Class<?> valueClassOf(KType type) {
        return type.getClassifier() instanceof KClass<?> known && known.isValue()
                ? JvmClassMappingKt.getJavaClass(known)
                : null;
    }

    private static @Nullable Object unboxed(@Nullable Object value, @Nullable Class<?> valueClass)
            throws ReflectiveOperationException {
        if (valueClass == null || !valueClass.isInstance(value)) {
            return value;
        }
        Method unbox = valueClass.getDeclaredMethod("unbox-impl");
        ReflectionUtils.makeAccessible(unbox);
        return unbox.invoke(value);
    }

    /** Through the constructor, so that the class's own checks run. */
    private static @Nullable Object boxed(@Nullable Object value, @Nullable Class<?> valueClass) {
        if (value == null || valueClass == null || valueClass.isInstance(value)) {
            return value;
        }
        KFunction<?> constructor =
                requireNonNull(KClasses.getPrimaryConstructor(JvmClassMappingKt.getKotlinClass(valueClass)));
        KCallablesJvm.setAccessible(constructor, true);
        return constructor.call(
                boxed(value, valueClassOf(constructor.getParameters().get(0).getType())));
    }

    /** Apart, because a function with only value classes needs no Reactor. */
    private static final class Coroutines {

        static Object start(Method method, Object bean, @Nullable Object[] args) {
            return Baggage.current().isEmpty()
                    ? CoroutinesUtils.invokeSuspendingFunction(method, bean, args)
                    : CoroutinesUtils.invokeSuspendingFunction(
                            Dispatchers.getUnconfined().plus(new PropagationContextElement()), method, bean, args);
        }

        /** Spring carries context past a suspension only if the application has asked for that, and baggage is needed without. */
        private static Object withBaggage(Object result) {
            return result instanceof Flow<?> flow && !Baggage.current().isEmpty()
                    ? FlowKt.flowOn(flow, new PropagationContextElement())
                    : result;
        }

        static Object toPublisher(Object result) {
            ReactiveAdapter adapter =
                    requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass()));
            Flux<Object> values =
                    Flux.from(adapter.toPublisher(withBaggage(result))).filter(value -> !(value instanceof Unit));
            return adapter.isMultiValue() ? values : values.singleOrEmpty();
        }

        static ResolvableType wrap(boolean many, ResolvableType value) {
            boolean nothing = value.toClass() == Unit.class || value.toClass() == void.class;
            return ResolvableType.forClassWithGenerics(
                    many ? Flux.class : Mono.class, nothing ? ResolvableType.forClass(Void.class) : value);
        }
    }
}
