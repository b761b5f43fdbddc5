package dev.lifecycle.database.internal;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The current row of a query. Columns are counted from 1. Valid only while its reader runs. */
public final class Row {

    private final ResultSet result;
    private final TextCodec codec;

    Row(ResultSet result, TextCodec codec) {
        this.result = result;
        this.codec = codec;
    }

    /** A text that is never null. */
    public String text(int column) throws SQLException {
        return requireNonNull(optionalText(column));
    }

    /** A text, or null. */
    public @Nullable String optionalText(int column) throws SQLException {
        String stored = result.getString(column);
        return stored == null ? null : codec.decode(stored);
    }

    /** A whole number, or 0 for null. */
    public long number(int column) throws SQLException {
        return result.getLong(column);
    }

    /** A moment that was bound as an {@link Instant}. */
    public Instant instant(int column) throws SQLException {
        return Instant.ofEpochMilli(number(column));
    }

    /** Bytes that are never null. */
    public byte[] bytes(int column) throws SQLException {
        return result.getBytes(column);
    }

    /** Makes a value of a row. */
    @FunctionalInterface
    public interface Reader<T> {

        /** Reads the row's columns. */
        T read(Row row) throws SQLException;
    }
}
