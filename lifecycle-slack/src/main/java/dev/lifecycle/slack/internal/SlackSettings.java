package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.slack.SlackException;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** An account's checked settings. It is no record, as that would print the tokens. */
public final class SlackSettings {

    private static final Pattern APP_ID = Pattern.compile("A[A-Z0-9]{1,30}");
    private static final int HTTPS_PORT = 443;

    final String token;
    final String appToken;
    final HttpUrl apiUrl;
    final boolean paced;
    private final String appId;
    private final boolean signed;

    /** No error quotes a value, which could be a secret in the wrong place. */
    public SlackSettings(
            String appId, String token, String appToken, String signingSecret, String apiUrl, boolean paced) {
        require(APP_ID.matcher(appId).matches(), "app-id", "the App ID under Basic Information, which begins with A");
        require(token.matches("xoxb-[\\w.-]+"), "token", "the Bot User OAuth Token, which begins with xoxb-");
        require(appToken.matches("(xapp-[\\w.-]+)?"), "app-token", "an app-level token, which begins with xapp-");
        // The text of a placeholder that was never filled in is no secret: anyone could sign with it.
        require(!signingSecret.contains("${"), "signing-secret", "the Signing Secret under Basic Information");
        HttpUrl parsed = HttpUrl.parse(apiUrl.endsWith("/") ? apiUrl : apiUrl + "/");
        require(parsed != null && parsed.query() == null, "api-url", "an http or https URL without a query");
        this.appId = appId;
        this.token = token;
        this.appToken = appToken;
        this.apiUrl = requireNonNull(parsed);
        this.signed = !signingSecret.isEmpty();
        this.paced = paced;
    }

    private static void require(boolean valid, String property, String rightValue) {
        if (!valid) {
            throw new SetupException(
                    "lifecycle.slack." + property + " is missing or malformed.", "Set it to " + rightValue + ".");
        }
    }

    public String appId() {
        return appId;
    }

    public boolean receivesBySocket() {
        return !appToken.isEmpty();
    }

    public boolean receivesByHttp() {
        return signed && !receivesBySocket();
    }

    /**
     * Checks a URL that came in a payload or an answer.
     *
     * @throws SlackException unless it leads to Slack or to the configured server
     */
    HttpUrl trusted(String url, String purpose) {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null
                || !(isApiServer(parsed) || isBelow(parsed, "slack.com") || isBelow(parsed, apiUrl.host()))) {
            throw new SlackException(SlackException.Kind.REFUSED, purpose, "its URL does not lead to Slack");
        }
        return parsed;
    }

    private boolean isApiServer(HttpUrl url) {
        return url.scheme().equals(apiUrl.scheme()) && url.host().equals(apiUrl.host()) && url.port() == apiUrl.port();
    }

    private static boolean isBelow(HttpUrl url, String domain) {
        return url.isHttps() && url.port() == HTTPS_PORT && ("." + url.host()).endsWith("." + domain);
    }
}
