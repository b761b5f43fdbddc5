package dev.lifecycle.webchat;

import java.util.Map;

/** What a server answers a {@link WebChatRequest} with. The body must not be changed. */
@SuppressWarnings("ArrayRecordComponent") // A copy of a file would double its memory.
public record WebChatResponse(int status, Map<String, String> headers, byte[] body) {}
