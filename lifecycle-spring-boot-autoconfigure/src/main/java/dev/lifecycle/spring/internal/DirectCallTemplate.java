package dev.lifecycle.spring.internal;

import dev.lifecycle.internal.ClassTemplate;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Never used under this name: {@link DirectCall} defines a hidden class from its bytes for each method. */
final class DirectCallTemplate extends DirectCall {

    private static final MethodHandle TARGET = ClassTemplate.classData(MethodHandles.lookup(), MethodHandle.class);

    @Override
    public @Nullable Object handle(@Nullable Object first, @Nullable String second) throws Exception {
        try {
            return TARGET.invokeExact(first, (Object) second);
        } catch (Throwable failure) {
            throw BeanMethod.thrownBy(failure);
        }
    }
}
