package dev.lifecycle.bot.internal;

/** The default of each setting of a bot. They are compile-time constants, so that Spring's properties can name them. */
public final class BotDefaults {

    public static final int MAX_WORKERS = 32;
    public static final int QUEUE_CAPACITY = 10_000;
    public static final long INBOX_CAPACITY = 1_000_000;
    public static final int CHAT_CAPACITY = 1000;
    public static final int DRAIN_TIMEOUT_SECONDS = 24;
    public static final int STORAGE_COOLDOWN_SECONDS = 30;
    public static final String PREFIX = "/";
    public static final String ERROR_TEMPLATE = "%s";
    public static final String LANGUAGE = "en";
    public static final boolean MENU = true;
    public static final String PAYLOAD_TYPE = "base64";
    public static final boolean STRICT_PAYLOADS = false;
    public static final String SCENE_SCOPE_PRIORITY = "user-in-chat,chat,user";

    private BotDefaults() {}
}
