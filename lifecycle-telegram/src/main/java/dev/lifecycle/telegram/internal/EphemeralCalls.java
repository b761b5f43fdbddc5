package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.telegram.internal.client.CallInterceptor;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a Bot API method that answers an ephemeral update from being seen by the whole group. */
final class EphemeralCalls {

    private static final String ADDRESS = "ephemeral_message_parameters";
    private static final Pattern POSTS =
            Pattern.compile("send(?!ChatAction$).+|(copy|forward)Messages?", Pattern.CASE_INSENSITIVE);

    /** The methods that take a receiver. Any other would ignore it, and post to all. */
    private static final Pattern CAN_BE_PRIVATE = Pattern.compile(
            "send(Message|Photo|LivePhoto|Video|VideoNote|Animation|Audio|Voice|Document|Sticker|Contact|Location|Venue)",
            Pattern.CASE_INSENSITIVE);

    private EphemeralCalls() {}

    /**
     * Addresses the call to the update's sender, if it posts in the chat of an ephemeral update and names no other receiver.
     *
     * @throws IllegalArgumentException if Telegram has no private form of it
     */
    static EncodedCall inAnswerTo(IncomingUpdate cause, EncodedCall call) {
        EphemeralContext ephemeral = EphemeralContext.of(cause);
        if (ephemeral == null) {
            return call;
        }
        ObjectNode parameters = parametersOf(call);
        return mustBeAddressed(ephemeral, call.method(), parameters)
                ? with(call, ephemeral.addressed(parameters, true))
                : call;
    }

    /** As {@link #inAnswerTo}, for the calls of {@code TelegramApi}. A late answer is tried as an administrator's. */
    static CallInterceptor answering(@Nullable IncomingUpdate cause) {
        EphemeralContext ephemeral = EphemeralContext.of(cause);
        if (ephemeral == null) {
            return CallInterceptor.NONE;
        }
        return (method, parameters, request) -> mustBeAddressed(ephemeral, method, parameters)
                ? MessageCalls.orIfRefused(
                        request.apply(ephemeral.addressed(parameters, true)),
                        () -> request.apply(ephemeral.addressed(parameters, false)))
                : request.apply(parameters);
    }

    private static boolean mustBeAddressed(EphemeralContext ephemeral, String method, ObjectNode parameters) {
        if (!POSTS.matcher(method).matches()
                || !ephemeral.isIn(parameters.path("chat_id").asText())
                || parameters.path("receiver_user_id").asLong(ephemeral.userId()) != ephemeral.userId()) {
            return false;
        }
        if (!CAN_BE_PRIVATE.matcher(method).matches()) {
            throw new IllegalArgumentException(
                    method + " cannot answer an ephemeral message, as the whole group would see it."
                            + " If that is what you want, send it through Messenger.publicly().");
        }
        return true;
    }

    /** The form of an ephemeral answer that an administrator may send at any time; null for any other call. */
    static @Nullable EncodedCall asAdministrators(EncodedCall call) {
        if (!call.parameters().contains(ADDRESS)) {
            return null;
        }
        ObjectNode parameters = parametersOf(call);
        JsonNode address = parameters.path(ADDRESS);
        if (address.has("callback_query_id")) {
            ((ObjectNode) address).remove("callback_query_id");
            parameters.remove("callback_query_id");
        } else if (address.isObject() && parameters.path("reply_parameters").has("ephemeral_message_id")) {
            parameters.remove("reply_parameters");
        } else {
            return null;
        }
        return with(call, parameters);
    }

    private static ObjectNode parametersOf(EncodedCall call) {
        try {
            return (ObjectNode) TelegramJson.mapper().readTree(call.parameters());
        } catch (JsonProcessingException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private static EncodedCall with(EncodedCall call, ObjectNode parameters) {
        return new EncodedCall(call.method(), parameters.toString(), call.files());
    }
}
