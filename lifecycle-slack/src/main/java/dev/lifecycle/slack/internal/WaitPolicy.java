package dev.lifecycle.slack.internal;

import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendTerms;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * How long a call waits for a rate limit or an outage, before it fails with a {@link SendDeferredException}.
 *
 * @param patience null for any time
 * @param recall ends the waiting when it completes
 */
public record WaitPolicy(
        @Nullable Duration patience, @Nullable CompletionStage<?> recall) {

    public static final WaitPolicy NEVER = new WaitPolicy(Duration.ZERO, null);

    /** For a call that a handler's thread waits for. */
    public static final WaitPolicy BRIEFLY = new WaitPolicy(Duration.ofSeconds(10), null);

    public static final WaitPolicy UNTIL_CANCELLED = new WaitPolicy(null, null);

    public static WaitPolicy of(SendTerms terms) {
        return new WaitPolicy(null, terms.recall());
    }
}
