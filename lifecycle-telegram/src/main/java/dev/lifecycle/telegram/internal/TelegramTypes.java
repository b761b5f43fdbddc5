package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.PlatformTypes;
import dev.lifecycle.telegram.client.TelegramApi;
import java.io.Serializable;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.payments.RefundedPayment;
import org.telegram.telegrambots.meta.api.objects.payments.SuccessfulPayment;

/** What Telegram's updates and accounts can give a handler. */
public final class TelegramTypes implements PlatformTypes {

    private static final String OBJECTS = Update.class.getPackageName() + ".";

    /** By name, as this package does not depend on the adapter. */
    private static final String ADAPTER = "dev.lifecycle.telegram.TelegramAdapter";

    @Override
    public String platform() {
        return "telegram";
    }

    @Override
    public boolean isClient(Class<?> type) {
        return type == TelegramApi.class || ADAPTER.equals(type.getName());
    }

    @Override
    public boolean isUpdateForm(Class<?> type) {
        return type == JsonNode.class || type.getName().startsWith(OBJECTS);
    }

    @Override
    public boolean canHold(String updateType, Class<?> form) {
        return form == JsonNode.class || UpdateTypes.canHold(updateType, form);
    }

    @Override
    public boolean lacksChat(String updateType) {
        return UpdateTypes.lacksChat(updateType);
    }

    /** A guest query has no chat of the bot's, but can be answered. */
    @Override
    public boolean takesNoReply(String updateType) {
        return lacksChat(updateType) && !"guest_message".equals(updateType);
    }

    @Override
    public boolean lacksSender(String updateType) {
        return UpdateTypes.lacksSender(updateType);
    }

    @Override
    public boolean isPayment(Class<?> form) {
        return form == SuccessfulPayment.class;
    }

    @Override
    public boolean isRefund(Class<?> form) {
        return form == RefundedPayment.class;
    }

    @Override
    public boolean isCallResult(Class<?> type) {
        return type.getName().startsWith(OBJECTS) || type == Serializable.class;
    }
}
