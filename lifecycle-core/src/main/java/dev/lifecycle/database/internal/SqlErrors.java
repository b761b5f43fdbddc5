package dev.lifecycle.database.internal;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Tells the kinds of database errors apart, by PostgreSQL's SQL states and SQLite's result codes. */
final class SqlErrors {

    static final String READ_ONLY = "25006";

    /** Data exception, integrity constraint violation, program limit exceeded. */
    private static final List<String> REJECTING_CLASSES = List.of("22", "23", "54");

    /** SQLITE_TOOBIG, SQLITE_CONSTRAINT, SQLITE_MISMATCH. */
    private static final Set<Integer> REJECTING_CODES = Set.of(18, 19, 20);

    private SqlErrors() {}

    /** Whether the database works, and has refused a value. */
    static boolean isRejection(SQLException failure) {
        return failure.getSQLState() == null
                ? REJECTING_CODES.contains(failure.getErrorCode())
                : REJECTING_CLASSES.stream().anyMatch(prefix -> hasState(failure, prefix));
    }

    /** Whether the SQL state of the failure or of one of its causes starts with the prefix. */
    static boolean hasState(Throwable failure, String prefix) {
        for (Throwable next = failure; next != null; next = next.getCause()) {
            if (next instanceof SQLException sql
                    && sql.getSQLState() != null
                    && sql.getSQLState().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    static StorageException outage(String location, Throwable failure) {
        Throwable cause = withoutValues(failure);
        return new StorageException("Could not use " + location + ": " + describe(cause), cause);
    }

    static WriteRejectedException rejection(String location, Throwable failure) {
        Throwable cause = withoutValues(failure);
        return new WriteRejectedException("A value was refused by " + location + ": " + describe(cause), cause);
    }

    /** The message of a failed batch quotes its values, which hold what users wrote. */
    private static Throwable withoutValues(Throwable failure) {
        return failure instanceof BatchUpdateException batch && batch.getNextException() != null
                ? batch.getNextException()
                : failure;
    }

    private static String describe(Throwable failure) {
        return Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
    }
}
