package dev.lifecycle.test;

import io.vertx.core.Context;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** The normal answer to each method. Confined to the event loop. */
final class BotApi {

    private static final Pattern SENDS = Pattern.compile("(send|copy|forward)(?!chat|gift|.*draft).+");
    private static final Pattern EDITS = Pattern.compile("edit(ephemeral)?message.+|stopmessagelivelocation");
    private static final Pattern DELETES = Pattern.compile("delete(ephemeral)?messages?");
    private static final Pattern ANSWERS_TRUE = Pattern.compile("close|logout|(answer|approve|ban|close|decline|delete"
            + "|edit|hide|leave|pin|promote|refund|remove|reopen|restrict|send|set|unban|unhide|unpin|verify).+");
    private static final Pattern NOT_FOR_WEBHOOK_ANSWERS =
            Pattern.compile("(?i)get.*|(set|delete)webhook|close|logout");

    private final Members members;
    private final Messages messages;
    private final StoredFiles files;
    private final Transcript transcript;
    private final TimeLimits limits = new TimeLimits();
    private final UpdateDelivery delivery;

    BotApi(
            Context loop,
            Members members,
            UpdateQueue updates,
            Polling polling,
            Messages messages,
            StoredFiles files,
            Transcript transcript) {
        this.members = members;
        this.messages = messages;
        this.files = files;
        this.transcript = transcript;
        this.delivery = new UpdateDelivery(loop, updates, polling, this::runWebhookAnswer);
    }

    /** For any thread. */
    TimeLimits limits() {
        return limits;
    }

    CompletableFuture<Answer> answer(ApiCall call) {
        return call.is("getUpdates") ? delivery.getUpdates(call) : CompletableFuture.completedFuture(answerNow(call));
    }

    private Answer answerNow(ApiCall call) {
        String method = call.method().toLowerCase(Locale.ROOT);
        return switch (method) {
            case "getme" -> members.getMe();
            case "setwebhook" -> delivery.setWebhook(call);
            case "deletewebhook" -> delivery.deleteWebhook(call);
            case "getwebhookinfo" -> delivery.getWebhookInfo();
            case "getfile" -> files.getFile(call);
            case "download" -> files.download(call);
            case "getchatmember" -> members.getChatMember(call);
            default -> answerByFamily(method, call);
        };
    }

    private Answer answerByFamily(String method, ApiCall call) {
        Answer blocked = members.refusalOf(call);
        Answer refusal = blocked == null ? limits.refusalOf(call) : blocked;
        if (refusal != null) {
            return refusal;
        }
        if (SENDS.matcher(method).matches()) {
            return messages.send(call);
        }
        if (EDITS.matcher(method).matches()) {
            return messages.edit(call);
        }
        if (DELETES.matcher(method).matches()) {
            return messages.delete(call, members.isBotAdmin(call.chatId()));
        }
        if (call.is("answerGuestQuery")) {
            return messages.answerGuest(call);
        }
        String fault = ContentRules.ofAction(call);
        if (fault != null) {
            return Answer.badRequest(fault);
        }
        transcript.chats.addIfSeen(call);
        return ANSWERS_TRUE.matcher(method).matches() ? Answer.TRUE : Answer.error(404, "Not Found: method not found");
    }

    private void runWebhookAnswer(ApiCall call) {
        transcript.received(call);
        if (!NOT_FOR_WEBHOOK_ANSWERS.matcher(call.method()).matches()) {
            answerNow(call);
        }
    }
}
