package dev.lifecycle.telegram.internal;

/** The defaults of the options and of Spring's properties. They are constants, so that annotations can name them. */
public final class TelegramDefaults {

    public static final String PROPERTY_PREFIX = "lifecycle.telegram";
    public static final String API_URL = "https://api.telegram.org";
    public static final boolean RATE_LIMIT = true;
    public static final boolean FAIL_FAST = true;
    public static final boolean DELETE_WEBHOOK = false;
    public static final int REQUEST_TIMEOUT_SECONDS = 30;
    public static final int POLL_TIMEOUT_SECONDS = 30;
    public static final int WEBHOOK_CONNECTIONS = 40;

    private TelegramDefaults() {}
}
