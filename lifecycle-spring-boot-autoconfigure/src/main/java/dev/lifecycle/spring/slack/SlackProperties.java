package dev.lifecycle.spring.slack;

import dev.lifecycle.slack.SlackOptions;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The bot's Slack account.
 *
 * @param appId The App ID, under which the bot stores its data.
 * @param token The Bot User OAuth Token. If it is blank, the bot is not on Slack.
 * @param appToken An app-level token with connections:write. With it the bot receives in Socket Mode.
 * @param signingSecret The Signing Secret. With it, and no app-level token, the bot receives by HTTP.
 * @param path Where Slack's HTTP requests arrive.
 * @param apiUrl The Web API.
 * @param rateLimit The pacing of sends.
 */
@ConfigurationProperties("lifecycle.slack")
public record SlackProperties(
        @Nullable String appId,
        @Nullable String token,
        @Nullable String appToken,
        @Nullable String signingSecret,
        @DefaultValue("/slack/events") String path,
        @DefaultValue(SlackOptions.DEFAULT_API_URL) String apiUrl,
        @DefaultValue Pacing rateLimit) {

    /**
     * The pacing of sends.
     *
     * @param enabled Whether sends keep to Slack's published limits. A 429 is waited out either way.
     */
    public record Pacing(@DefaultValue("true") boolean enabled) {}

    /** It leaves the secrets out. */
    @Override
    public String toString() {
        return "SlackProperties[appId=" + appId + "]";
    }
}
