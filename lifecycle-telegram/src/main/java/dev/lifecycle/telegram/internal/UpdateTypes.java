package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.objects.Update;

/** The kinds of update that {@code telegrambots-meta} knows. */
public final class UpdateTypes {

    private static final Map<String, BeanPropertyDefinition> BY_NAME = introspect(TelegramJson.mapper());

    private UpdateTypes() {}

    public static boolean isKnown(String kind) {
        return BY_NAME.containsKey(kind) || IncomingUpdate.STOP_REQUEST.equals(kind);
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
