package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.spring.internal.BeanMethod;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.ResolvableTypeProvider;

/** Tells a {@code Created<Order>} from a {@code Created<Customer>}, by the means that Spring's own listeners use. */
final class GenericEvents implements SubscriptionSettings.Condition {

    private static final String FIX =
            "Have the event implement ResolvableTypeProvider, publish a subclass that fixes the type argument, or take ? for it.";

    private final BeanMethod<?> method;
    private final ResolvableType declared;

    private GenericEvents(BeanMethod<?> method, ResolvableType declared) {
        this.method = method;
        this.declared = declared;
    }

    /** The check for a handler by class, or null if its parameter's class says it all. */
    static @Nullable GenericEvents of(BeanMethod<?> method) {
        ResolvableType declared = method.parameterTypes().get(0);
        Class<?> raw = declared.toClass();
        if (Arrays.stream(declared.getGenerics()).allMatch(GenericEvents::isAnything)
                || declared.getType() instanceof Class
                || raw != method.parameterClass(0)) {
            return null;
        }
        if (Modifier.isFinal(raw.getModifiers()) && !ResolvableTypeProvider.class.isAssignableFrom(raw)) {
            throw method.refuse(
                    "It takes a %s, but such an event does not know its type argument.".formatted(declared), FIX);
        }
        return new GenericEvents(method, declared);
    }

    private static boolean isAnything(ResolvableType argument) {
        return argument.toClass() == Object.class && !(argument.getType() instanceof Class);
    }

    /** An event that cannot tell fails the handler. Skipping it would lose it unseen, and a call could get the wrong type. */
    @Override
    public boolean test(@Nullable Object payload, String event) {
        ResolvableType actual = ResolvableType.forInstance(payload);
        if (actual.as(declared.toClass()).hasUnresolvableGenerics()) {
            throw new IllegalArgumentException("%s takes a %s, but this %s does not know its type argument. %s"
                    .formatted(method, declared, actual.toClass().getName(), FIX));
        }
        return declared.isAssignableFrom(actual);
    }
}
