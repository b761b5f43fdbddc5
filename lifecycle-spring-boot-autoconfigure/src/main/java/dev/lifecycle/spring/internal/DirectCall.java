package dev.lifecycle.spring.internal;

import dev.lifecycle.bus.Handler;
import dev.lifecycle.internal.ClassTemplate;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Calls one method of one object as fast as compiled code does, with no array of arguments. The JIT inlines a method
 * handle only if it is a constant, so each method gets a hidden copy of {@link DirectCallTemplate} that holds it as one.
 * Unlike {@code LambdaMetafactory}, that also works for a bean from another class loader.
 */
abstract class DirectCall implements Handler<@Nullable Object> {

    private static final int ARGUMENTS = 2;
    private static final ClassTemplate TEMPLATE = new ClassTemplate(MethodHandles.lookup(), "DirectCallTemplate");

    @Override
    public abstract @Nullable Object handle(@Nullable Object first, @Nullable String second) throws Exception;

    static boolean isAvailable() {
        return TEMPLATE.isAvailable();
    }

    /** The method is accessible, and gets as many of the two arguments as it takes. Null if no copy can be made. */
    static @Nullable DirectCall of(Object target, Method method) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        int taken = method.getParameterCount();
        MethodHandle exact =
                lookup.unreflect(method).asFixedArity().bindTo(target).asType(MethodType.genericMethodType(taken));
        MethodHandle padded =
                MethodHandles.dropArguments(exact, taken, Collections.nCopies(ARGUMENTS - taken, Object.class));
        return (DirectCall) TEMPLATE.instantiate(padded);
    }
}
