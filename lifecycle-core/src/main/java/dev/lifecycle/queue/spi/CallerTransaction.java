package dev.lifecycle.queue.spi;

import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The application's transaction on the current thread, as a framework such as Spring knows it. */
public interface CallerTransaction {

    /** The connection on which it can write to that data source, or null if it has none or is read-only. */
    @Nullable
    Connection connectionTo(DataSource dataSource);

    /** Tells at its end whether it has committed what was done up to now. It completes on the committing thread. */
    CompletableFuture<Boolean> fate();
}
