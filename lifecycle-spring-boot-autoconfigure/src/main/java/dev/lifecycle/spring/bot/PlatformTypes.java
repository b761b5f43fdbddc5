package dev.lifecycle.spring.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.telegram.internal.UpdateTypes;
import java.io.Serializable;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.util.ClassUtils;

/** What Telegram's updates can give a handler. Its types are named as text, as Telegram may be left off the classpath. */
final class PlatformTypes {

    private static final String OBJECTS = "org.telegram.telegrambots.meta.api.objects.";
    private static final String API = "dev.lifecycle.telegram.client.TelegramApi";
    private static final String JSON = "com.fasterxml.jackson.databind.JsonNode";
    private static final boolean TELEGRAM = ClassUtils.isPresent(API, PlatformTypes.class.getClassLoader());

    private PlatformTypes() {}

    /** Whether the type is an adapter or its client. */
    static boolean isClient(Class<?> type) {
        return Adapter.class.isAssignableFrom(type) || API.equals(type.getName());
    }

    /** Whether the type is a platform's form of an update, or of a part of one. */
    static boolean isUpdateForm(Class<?> type) {
        return IncomingUpdate.class.isAssignableFrom(type)
                || JSON.equals(type.getName())
                || type.getName().startsWith(OBJECTS);
    }

    /** Refuses a form that no update of those types has. */
    static void requireHeldBy(Set<String> updateTypes, Class<?> form) {
        if (TELEGRAM
                && form.getName().startsWith(OBJECTS)
                && updateTypes.stream().noneMatch(type -> UpdateTypes.canHold(type, form))) {
            throw new SetupException(
                    "It takes Telegram's %s, which is not injected for an update of type %s."
                            .formatted(form.getSimpleName(), String.join(" or ", new TreeSet<>(updateTypes))),
                    "For a contact, location or file take a Content, such as Content.Contact. Else take the Update or the object directly in it, such as Message or CallbackQuery, and read the rest from that.");
        }
    }

    /** Whether a call of {@code TelegramApi} gives the type. */
    static boolean isCallResult(Class<?> type) {
        return type.getName().startsWith(OBJECTS) || type == Serializable.class;
    }

    static boolean isPayment(Class<?> type) {
        return type.getName().equals(OBJECTS + "payments.SuccessfulPayment");
    }

    static boolean isRefund(Class<?> type) {
        return type.getName().equals(OBJECTS + "payments.RefundedPayment");
    }

    static boolean lacksChat(Trigger.Definition trigger) {
        return TELEGRAM && trigger.kind() == Trigger.Kind.UPDATE && UpdateTypes.lacksChat(trigger.name());
    }

    static boolean lacksSender(Trigger.Definition trigger) {
        return TELEGRAM && trigger.kind() == Trigger.Kind.UPDATE && UpdateTypes.lacksSender(trigger.name());
    }
}
