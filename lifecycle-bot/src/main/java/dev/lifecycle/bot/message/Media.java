package dev.lifecycle.bot.message;

import java.nio.file.Path;

/** A file to send. Immutable, and it can be sent any number of times. */
public record Media(Kind kind, Source source) {

    /** How a client shows it. */
    public enum Kind {
        PHOTO,
        VIDEO,
        ANIMATION,
        AUDIO,
        VOICE,
        DOCUMENT
    }

    /** Where its content is. */
    public sealed interface Source {}

    /** The platform's id for a file that it already has, or a URL that it fetches. */
    public record Remote(String idOrUrl) implements Source {}

    /** A file that is uploaded when the message's turn comes. */
    public record Local(Path file) implements Source {}

    /** Content in memory, which must not be changed afterwards. */
    @SuppressWarnings("ArrayRecordComponent") // A copy of an upload would double its memory.
    public record Bytes(String fileName, byte[] content) implements Source {}

    /** A photo by file id or URL. */
    public static Media photo(String idOrUrl) {
        return new Media(Kind.PHOTO, new Remote(idOrUrl));
    }

    /** A photo to upload. */
    public static Media photo(Path file) {
        return new Media(Kind.PHOTO, new Local(file));
    }

    /** A document to upload. */
    public static Media document(Path file) {
        return new Media(Kind.DOCUMENT, new Local(file));
    }

    /** A document with that content. */
    public static Media document(String fileName, byte[] content) {
        return new Media(Kind.DOCUMENT, new Bytes(fileName, content));
    }
}
