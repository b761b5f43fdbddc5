package dev.lifecycle.bot.message;

/** A message that the platform has accepted. */
public interface SentMessage {

    /** The platform's id for it. */
    String id();
}
