package dev.lifecycle.slack;

/** Hears each finished request to Slack, for meters. It runs on the request's thread and must not block. */
@FunctionalInterface
public interface SlackRequestListener {

    /**
     * Tells of one attempt.
     *
     * @param method of the Web API, or {@code url} for a socket's handshake, a file's transfer or a response URL
     * @param status of HTTP, or 0 for no answer
     */
    void attempted(String method, int status, long nanos);
}
