package dev.lifecycle.telegram.client;

import java.time.Duration;

/** A failed Bot API call. It never holds the token, and so has no cause: the description tells it. */
public class TelegramException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String method;
    private final int errorCode;
    private final String description;

    /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
    public TelegramException(String method, int errorCode, String description) {
        super(method + " failed" + (errorCode == 0 ? "" : " with " + errorCode) + ": " + description);
        this.method = method;
        this.errorCode = errorCode;
        this.description = description;
    }

    /** The Bot API method, or {@code download}. */
    public String method() {
        return method;
    }

    /** Telegram's error code, else the HTTP status, else 0. */
    public int errorCode() {
        return errorCode;
    }

    /** Telegram's own words, or else what went wrong. */
    public String description() {
        return description;
    }

    /** 400 or 413, or with code 0 a method that was too faulty to send. */
    public static final class BadRequest extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public BadRequest(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /** The group has become a supergroup, and this call could not safely follow it there. */
    public static final class Migrated extends TelegramException {
        private static final long serialVersionUID = 1L;

        private final long newChatId;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Migrated(String method, int errorCode, String description, long newChatId) {
            super(method, errorCode, description);
            this.newChatId = newChatId;
        }

        /** The supergroup's id. */
        public long newChatId() {
            return newChatId;
        }
    }

    /** 401: the token is wrong or revoked. */
    public static final class Unauthorized extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Unauthorized(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /** 403: the user has blocked the bot, never started it or is gone, or the bot is no longer in the chat. */
    public static final class Blocked extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Blocked(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /** 409: another process polls, or a webhook is set. */
    public static final class Conflict extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Conflict(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /** 429, or with code 0 the client's own pacing: the wait is longer than this call may take. */
    public static final class RateLimited extends TelegramException {
        private static final long serialVersionUID = 1L;

        private final Duration retryAfter;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public RateLimited(String method, int errorCode, String description, Duration retryAfter) {
            super(method, errorCode, description);
            this.retryAfter = retryAfter;
        }

        /** How long to wait at least. */
        public Duration retryAfter() {
            return retryAfter;
        }
    }

    /** No connection, a dropped one, a 5xx, or an answer that is not the Bot API's. */
    public static final class Unreachable extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Unreachable(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /**
     * Telegram may have acted on the request, so it is not repeated: no answer came in time, or a message was sent five
     * times without a clear answer.
     */
    public static final class TimedOut extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public TimedOut(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }

    /** The caller was interrupted or the client closed. Telegram may have acted on the request. */
    public static final class Aborted extends TelegramException {
        private static final long serialVersionUID = 1L;

        /** Creates one, as a test that mocks {@link TelegramApi} needs to. */
        public Aborted(String method, int errorCode, String description) {
            super(method, errorCode, description);
        }
    }
}
