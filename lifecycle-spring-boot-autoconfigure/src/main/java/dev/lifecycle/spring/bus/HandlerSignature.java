package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/** Reads from a handler method what it listens to, and refuses one that could never be called. */
final class HandlerSignature {

    private static final Logger log = LoggerFactory.getLogger(HandlerSignature.class);
    private static final List<Hook<?>> STANDARD = Hooks.all();
    private static final int NEAR = 2;

    private HandlerSignature() {}

    /** Each name with the type that the method takes. Empty for a handler by class. */
    static List<Hook<?>> hooksOf(BeanMethod<LifecycleHandler> method, Environment environment) {
        Class<?> payload = payloadOf(method);
        String[] names = method.annotation().value();
        if (names.length == 0) {
            if (method.parameterTypes().isEmpty()) {
                throw method.refuse(
                        "It names no event, and takes none.",
                        "Take the event as a parameter, or name it, as in @LifecycleHandler(\"order.paid\").");
            }
            if (PayloadApplicationEvent.class == payload) {
                throw method.refuse("It takes Spring's wrapper of an event.", "Take the payload itself.");
            }
            return STANDARD.stream()
                    .filter(hook -> hook.payloadType() == payload)
                    .limit(1)
                    .toList();
        }
        return Arrays.stream(names)
                .map(name -> canonical(method, method.resolve(name, environment)))
                .distinct()
                .<Hook<?>>map(name -> hookFor(method, name, payload))
                .toList();
    }

    static Class<?> payloadOf(BeanMethod<LifecycleHandler> method) {
        List<ResolvableType> parameters = method.parameterTypes();
        if (parameters.size() > 2
                || (parameters.size() == 2 && parameters.get(1).toClass() != String.class)) {
            throw method.refuse(
                    "It takes " + parameters + ".",
                    "Take nothing, the payload, or the payload and the event's name as a String.");
        }
        return parameters.isEmpty() ? Object.class : method.parameterClass(0);
    }

    private static String canonical(BeanMethod<LifecycleHandler> method, String name) {
        try {
            return Hook.of(name, Object.class).name();
        } catch (IllegalArgumentException malformed) {
            throw method.refuse(
                    String.valueOf(malformed.getMessage()), "Use a dotted name such as order.paid, order.* or *.");
        }
    }

    private static Hook<?> hookFor(BeanMethod<LifecycleHandler> method, String name, Class<?> payload) {
        for (Hook<?> standard : STANDARD) {
            if (!standard.name().equals(name)) {
                continue;
            }
            if (!payload.isAssignableFrom(standard.payloadType())) {
                throw method.refuse(
                        "It takes a %s, which '%s' does not carry.".formatted(payload.getName(), name),
                        "Take a %s.".formatted(standard.payloadType().getName()));
            }
            return Hook.observed(name, payload);
        }
        warnOfNearMiss(method, name);
        return Hook.of(name, payload);
    }

    private static void warnOfNearMiss(BeanMethod<LifecycleHandler> method, String name) {
        if (STANDARD.stream().anyMatch(hook -> isBelow(hook.name(), name) || isBelow(name, hook.name()))) {
            return;
        }
        STANDARD.stream()
                .map(Hook::name)
                .filter(standard -> distance(name, standard) <= NEAR)
                .min(Comparator.comparingInt(standard -> distance(name, standard)))
                .ifPresent(meant -> log.warn("{} listens to '{}'. Did you mean '{}'?", method, name, meant));
    }

    private static boolean isBelow(String name, String parent) {
        return name.startsWith(parent) && name.startsWith(".", parent.length());
    }

    /** Levenshtein's distance, exact up to {@link #NEAR}. */
    private static int distance(String from, String to) {
        if (Math.abs(from.length() - to.length()) > NEAR) {
            return NEAR + 1;
        }
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, index -> index);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            int least = row[0];
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
                least = Math.min(least, row[j]);
            }
            if (least > NEAR) {
                return least;
            }
        }
        return row[to.length()];
    }
}
