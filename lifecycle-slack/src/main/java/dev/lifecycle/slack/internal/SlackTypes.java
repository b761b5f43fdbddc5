package dev.lifecycle.slack.internal;

import com.google.gson.JsonObject;
import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload;
import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import com.slack.api.methods.MethodsClient;
import com.slack.api.methods.SlackApiResponse;
import com.slack.api.model.event.Event;
import dev.lifecycle.bot.adapter.PlatformTypes;
import dev.lifecycle.slack.SlackAdapter;

/** What Slack's updates and accounts can give a handler. */
public final class SlackTypes implements PlatformTypes {

    @Override
    public String platform() {
        return SlackAdapter.PLATFORM;
    }

    @Override
    public boolean isClient(Class<?> type) {
        return type == MethodsClient.class || type == SlackAdapter.class;
    }

    @Override
    public boolean isUpdateForm(Class<?> type) {
        return type == JsonObject.class
                || type == SlashCommandPayload.class
                || type == BlockActionPayload.class
                || isEvent(type);
    }

    @Override
    public boolean canHold(String updateType, Class<?> form) {
        return !isEvent(form) || updateTypeOf(form).equals(updateType);
    }

    @Override
    public boolean isCallResult(Class<?> type) {
        return SlackApiResponse.class.isAssignableFrom(type);
    }

    static boolean isEvent(Class<?> form) {
        return Event.class.isAssignableFrom(form) && !form.isInterface();
    }

    /** The SDK's event classes name their type and subtype in constants. */
    static String updateTypeOf(Class<?> event) {
        return SlackUpdate.typeOfEvent(constant(event, "TYPE_NAME"), constant(event, "SUBTYPE_NAME"));
    }

    private static String constant(Class<?> type, String name) {
        try {
            return String.valueOf(type.getField(name).get(null));
        } catch (ReflectiveOperationException absent) {
            return "";
        }
    }
}
