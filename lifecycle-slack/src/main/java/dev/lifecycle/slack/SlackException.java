package dev.lifecycle.slack;

/** A call to Slack has failed. It holds no token and no URL. */
public final class SlackException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** What a failure means for the call. */
    public enum Kind {
        /** Slack will not do it. */
        REFUSED,
        /** It must wait for a rate limit. */
        RATE_LIMITED,
        /** Slack is down or cannot be reached. */
        UNREACHABLE,
        /** Slack does not accept the token. */
        UNAUTHORIZED,
        /** The request went out and no answer came, so it may have had its effect. */
        UNKNOWN_FATE
    }

    private final Kind kind;
    private final String error;

    /** Creates one for a call of that method. */
    public SlackException(Kind kind, String method, String error) {
        super(method + " failed: " + error);
        this.kind = kind;
        this.error = error;
    }

    /** What it means. */
    public Kind kind() {
        return kind;
    }

    /** Slack's code, such as {@code channel_not_found}, or a description where Slack gave none. */
    public String error() {
        return error;
    }
}
