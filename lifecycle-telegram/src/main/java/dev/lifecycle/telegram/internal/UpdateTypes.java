package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.message.Message;
import org.telegram.telegrambots.meta.api.objects.payments.RefundedPayment;
import org.telegram.telegrambots.meta.api.objects.payments.SuccessfulPayment;

/** The kinds of update that {@code telegrambots-meta} knows. */
public final class UpdateTypes {

    /** Telegram's name for a {@link IncomingUpdate#STOP_REQUEST}. */
    static final String STOPPED_GENERATION = "stopped_message_generation";

    private static final Map<String, BeanPropertyDefinition> BY_NAME = introspect(TelegramJson.mapper());

    private static final Set<String> WITHOUT_CHAT = Set.of(
            "inline_query",
            "chosen_inline_result",
            "shipping_query",
            "pre_checkout_query",
            "purchased_paid_media",
            "poll",
            "poll_answer",
            "business_connection",
            "managed_bot",
            "guest_message");
    private static final Set<String> WITHOUT_SENDER =
            Set.of("poll", "message_reaction_count", "chat_boost", "removed_chat_boost", "deleted_business_messages");

    private UpdateTypes() {}

    public static boolean isKnown(String kind) {
        return BY_NAME.containsKey(kind) || STOPPED_GENERATION.equals(kind);
    }

    /** The types that the bot wants, under Telegram's names. */
    public static Set<String> onTheWire(Set<String> types) {
        return types.stream()
                .map(type -> IncomingUpdate.STOP_REQUEST.equals(type) ? STOPPED_GENERATION : type)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Whether {@code unwrap} can give that type of the library for an update of the kind. */
    public static boolean canHold(String kind, Class<?> type) {
        BeanPropertyDefinition property = BY_NAME.get(kind);
        Class<?> content = property == null ? Update.class : property.getRawPrimaryType();
        return type.isAssignableFrom(Update.class)
                || type.isAssignableFrom(content)
                || ((type == SuccessfulPayment.class || type == RefundedPayment.class) && content == Message.class);
    }

    /** Whether updates of the kind are known to have no chat that a reply could go to. */
    public static boolean lacksChat(String kind) {
        return WITHOUT_CHAT.contains(kind);
    }

    /** Whether updates of the kind are known to have no sender. */
    public static boolean lacksSender(String kind) {
        return WITHOUT_SENDER.contains(kind);
    }

    static @Nullable Object contentOf(Update update, String kind) {
        BeanPropertyDefinition property = BY_NAME.get(kind);
        return property == null ? null : property.getAccessor().getValue(update);
    }

    private static Map<String, BeanPropertyDefinition> introspect(ObjectMapper mapper) {
        return mapper.getSerializationConfig().introspect(mapper.constructType(Update.class)).findProperties().stream()
                .collect(Collectors.toUnmodifiableMap(BeanPropertyDefinition::getName, property -> property));
    }
}
