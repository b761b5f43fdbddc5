package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rules of {@code allowed_updates}. An empty list stands for Telegram's default. */
final class AllowedUpdates {

    private static final Set<String> ON_REQUEST_ONLY =
            Set.of("chat_member", "message_reaction", "message_reaction_count");

    private static final Set<String> KNOWN = Set.of("""
            message edited_message channel_post edited_channel_post business_connection business_message
            edited_business_message deleted_business_messages guest_message message_reaction message_reaction_count
            inline_query chosen_inline_result callback_query shipping_query pre_checkout_query purchased_paid_media
            poll poll_answer my_chat_member chat_member chat_join_request chat_boost removed_chat_boost managed_bot
            subscription stopped_message_generation widget_query shared_widget_query""".split("\\s"));

    private AllowedUpdates() {}

    /** The setting after a call that sent {@code requested}. */
    static List<String> updated(List<String> current, JsonNode requested) {
        JsonNode names = requested.isTextual() ? FakeJson.parse(requested.asText()) : requested;
        if (!names.isArray() || !names.valueStream().allMatch(JsonNode::isTextual)) {
            return current;
        }
        return names.valueStream()
                .map(name -> name.asText().toLowerCase(Locale.ROOT))
                .filter(KNOWN::contains)
                .distinct()
                .toList();
    }

    /** An unknown kind always passes, or no test could show a bot an update from the future. */
    static boolean passes(List<String> allowed, String kind) {
        return !KNOWN.contains(kind) || (allowed.isEmpty() ? !ON_REQUEST_ONLY.contains(kind) : allowed.contains(kind));
    }
}
