package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.SetupException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A well-formed bot token, and the means to keep it out of text. */
public final class BotToken {

    private static final Pattern SHAPE = Pattern.compile("([1-9]\\d{0,17}):([\\w-]{1,70})");
    private static final String MASK = "***";
    private static final int CAUSES_SHOWN = 4;

    private final long botId;
    private final String secret;
    private final Pattern secretInAnySpelling;

    private BotToken(long botId, String secret) {
        this.botId = botId;
        this.secret = secret;
        this.secretInAnySpelling = Pattern.compile(
                secret.chars().mapToObj(c -> "(?:%c|%%%x)".formatted(c, c)).collect(Collectors.joining()),
                Pattern.CASE_INSENSITIVE);
    }

    static BotToken parse(String text, String property) {
        String fix = "Set " + property + " to the token that @BotFather gave you.";
        if (text.isBlank()) {
            throw new SetupException("The Telegram token in " + property + " is empty.", fix);
        }
        Matcher parts = SHAPE.matcher(text.strip());
        if (!parts.matches()) {
            throw new SetupException(
                    "The Telegram token in " + property + " is malformed: a token is the bot's numeric id, a colon and"
                            + " a secret, with no quotes and no \"bot\" in front.",
                    fix);
        }
        return new BotToken(Long.parseLong(parts.group(1)), parts.group(2));
    }

    long botId() {
        return botId;
    }

    String reveal() {
        return botId + ":" + secret;
    }

    /** Masks the secret, also in another letter case or URL-encoded. */
    String scrub(String text) {
        return secretInAnySpelling.matcher(text).replaceAll(MASK);
    }

    /** A foreign failure as safe text. The failure itself may quote a URL, so it must never become a cause. */
    String describe(Throwable failure) {
        StringBuilder text = new StringBuilder();
        Throwable cause = failure;
        for (int i = 0; cause != null && i < CAUSES_SHOWN; i++, cause = cause.getCause()) {
            String message = cause.getMessage();
            if (message == null || text.indexOf(message) < 0) {
                text.append(i == 0 ? "" : ", caused by ")
                        .append(cause.getClass().getSimpleName())
                        .append(message == null ? "" : ": " + message);
            }
        }
        return scrub(text.toString());
    }

    @Override
    public String toString() {
        return botId + ":" + MASK;
    }
}
