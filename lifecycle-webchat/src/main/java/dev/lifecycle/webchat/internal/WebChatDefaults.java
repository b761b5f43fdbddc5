package dev.lifecycle.webchat.internal;

/** The defaults that the options and the Spring properties share. */
public final class WebChatDefaults {

    public static final String START_TEXT = "/start";
    public static final int AWAY_DAYS = 7;
    public static final int MAX_VISITORS = 10_000;
    public static final int VISITOR_RATE = 120;
    public static final int OVERALL_RATE = 30_000;

    private WebChatDefaults() {}
}
