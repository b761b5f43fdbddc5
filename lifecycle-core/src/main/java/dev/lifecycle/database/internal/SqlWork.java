package dev.lifecycle.database.internal;

import java.sql.SQLException;

/** Work on a connection, which no other thread uses meanwhile. */
@FunctionalInterface
public interface SqlWork<T> {

    /** Does the work and gives its result. */
    T on(SqlConnection connection) throws SQLException;
}
