package dev.lifecycle.bot.message;

import org.jspecify.annotations.Nullable;

/** What a user's message holds beside its text or caption, on any platform. Immutable. */
public sealed interface Content {

    /**
     * An entry of an address book. Anyone can share anyone's, so compare {@code userId} with the sender's id before you trust
     * the number to be theirs.
     *
     * @param name the first and last name
     * @param userId the platform's user with that number, where the platform tells
     */
    record Contact(
            String phoneNumber, String name, @Nullable String userId) implements Content {}

    /** A point on the map, in degrees. The user can pick any. */
    record Location(double latitude, double longitude) implements Content {}

    /** A file that the platform keeps. {@code UpdateContext.read} gives its bytes. */
    sealed interface File extends Content {

        /** The platform's id for it, by which the same account can send it again as a {@link Media.Remote}. */
        String id();

        /** Its length in bytes; 0 where the platform does not tell. */
        long size();
    }

    /** A photo, in the largest size that the platform has. */
    record Photo(String id, long size, int width, int height) implements File {}

    /** A voice message. */
    record Voice(String id, long size, int seconds) implements File {}

    /** A piece of music or another recording that is no voice message. */
    record Audio(String id, long size, int seconds) implements File {}

    /** A video, a video message or an animation. */
    record Video(String id, long size, int seconds) implements File {}

    /** Any other file. Its name and type are the sender's word: never use the name as a path. */
    record Document(
            String id,
            long size,
            @Nullable String name,
            @Nullable String mediaType) implements File {}
}
