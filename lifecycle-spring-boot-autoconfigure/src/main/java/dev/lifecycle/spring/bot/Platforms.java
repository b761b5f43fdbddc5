package dev.lifecycle.spring.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.PlatformTypes;
import dev.lifecycle.bot.handler.Trigger;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What the adapters on the class path have declared of their types. */
final class Platforms {

    private static final ClassValue<Platforms> BY_CLASS = new ClassValue<>() {
        @Override
        protected Platforms computeValue(Class<?> handlers) {
            return new Platforms(handlers.getClassLoader());
        }
    };

    private final List<PlatformTypes> declared;

    private Platforms(ClassLoader loader) {
        this.declared = ServiceLoader.load(PlatformTypes.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Those that a class of handlers can see, which include the application's own adapters. */
    static Platforms seenBy(Class<?> handlers) {
        return BY_CLASS.get(handlers);
    }

    /** Whether the type is an adapter or its client. */
    boolean isClient(Class<?> type) {
        return Adapter.class.isAssignableFrom(type) || any(platform -> platform.isClient(type));
    }

    /** Whether the type is a platform's form of an update, or of a part of one. */
    boolean isUpdateForm(Class<?> type) {
        return IncomingUpdate.class.isAssignableFrom(type) || any(platform -> platform.isUpdateForm(type));
    }

    /** Keeps the trigger to the platforms that have the type, and refuses a form that none of those updates has. */
    void narrow(Trigger trigger, Set<String> updateTypes, Class<?> type) {
        List<PlatformTypes> owners = declared.stream()
                .filter(platform -> platform.isClient(type) || platform.isUpdateForm(type))
                .toList();
        if (owners.isEmpty()) {
            return;
        }
        String[] giving = owners.stream()
                .filter(platform ->
                        platform.isClient(type) || updateTypes.stream().anyMatch(each -> platform.canHold(each, type)))
                .map(PlatformTypes::platform)
                .toArray(String[]::new);
        if (giving.length == 0) {
            throw new SetupException(
                    "It takes a %s, which is not injected for an update of type %s."
                            .formatted(type.getSimpleName(), String.join(" or ", new TreeSet<>(updateTypes))),
                    "For a contact, location or file take a Content, such as Content.Contact. Else take the whole update or the object directly in it, such as Message or CallbackQuery, and read the rest from that.");
        }
        trigger.platforms(giving);
    }

    boolean isCallResult(Class<?> type) {
        return any(platform -> platform.isCallResult(type));
    }

    boolean isPayment(Class<?> type) {
        return any(platform -> platform.isPayment(type));
    }

    boolean isRefund(Class<?> type) {
        return any(platform -> platform.isRefund(type));
    }

    boolean lacksChat(Trigger.Definition trigger) {
        return trigger.kind() == Trigger.Kind.UPDATE
                && any(platform -> trigger.isFor(platform.platform()) && platform.lacksChat(trigger.name()));
    }

    boolean takesNoReply(Trigger.Definition trigger) {
        return trigger.kind() == Trigger.Kind.UPDATE
                && any(platform -> trigger.isFor(platform.platform()) && platform.takesNoReply(trigger.name()));
    }

    boolean lacksSender(Trigger.Definition trigger) {
        return trigger.kind() == Trigger.Kind.UPDATE
                && any(platform -> trigger.isFor(platform.platform()) && platform.lacksSender(trigger.name()));
    }

    private boolean any(Predicate<PlatformTypes> test) {
        return declared.stream().anyMatch(test);
    }
}
