package dev.lifecycle.spring.internal;

import dev.lifecycle.queue.spi.CallerTransaction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Tells whether {@link Commit} can be used, without loading it. */
public final class Transactions {

    /** Whether {@code spring-tx} is on the classpath. */
    public static final boolean AVAILABLE = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronization", Transactions.class.getClassLoader());

    static final boolean JDBC_AVAILABLE = ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.ConnectionHolder", Transactions.class.getClassLoader());

    private Transactions() {}

    /** The current thread's transaction, or null outside one. */
    public static @Nullable CallerTransaction current() {
        return AVAILABLE ? Commit.ofCurrentTransaction() : null;
    }
}
