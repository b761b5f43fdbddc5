package dev.lifecycle.slack;

/** The settings of one Slack account: an app in a workspace. An adapter reads them once, when it is created. */
public final class SlackOptions {

    /** Slack's own Web API. */
    public static final String DEFAULT_API_URL = "https://slack.com/api/";

    final String appId;
    final String token;
    String name = SlackAdapter.PLATFORM;
    String apiUrl = DEFAULT_API_URL;
    String appToken = "";
    String signingSecret = "";
    boolean rateLimit = true;

    private SlackOptions(String appId, String token) {
        this.appId = appId.strip();
        this.token = token.strip();
    }

    /**
     * Begins with an account that only sends. To receive, add an {@link #appToken} or a {@link #signingSecret}.
     *
     * @param appId the App ID, under which the bot stores its data. Unlike a token, it never changes.
     * @param token the bot token, which begins with {@code xoxb-}
     */
    public static SlackOptions of(String appId, String token) {
        return new SlackOptions(appId, token);
    }

    /** Receives in Socket Mode, with this app-level token, which begins with {@code xapp-}. */
    public SlackOptions appToken(String value) {
        appToken = value.strip();
        return this;
    }

    /** Receives signed HTTP requests, unless there is an app-level token; see {@link SlackAdapter#mountReceiver()}. */
    public SlackOptions signingSecret(String value) {
        signingSecret = value.strip();
        return this;
    }

    /** Sets the URL that the names of the Web API's methods are added to. */
    public SlackOptions apiUrl(String value) {
        apiUrl = value.strip();
        return this;
    }

    /** Sets what options, logs and the bus call the account; {@code slack} by default. */
    public SlackOptions name(String value) {
        name = value;
        return this;
    }

    /** Sets whether calls keep to Slack's published limits, as they do by default. A 429 is waited out either way. */
    public SlackOptions rateLimit(boolean enabled) {
        rateLimit = enabled;
        return this;
    }
}
