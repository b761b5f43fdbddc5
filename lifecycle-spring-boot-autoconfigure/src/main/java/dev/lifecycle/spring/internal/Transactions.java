package dev.lifecycle.spring.internal;

import org.springframework.util.ClassUtils;

/** Tells whether {@link Commit} can be used, without loading it. */
public final class Transactions {

    /** Whether {@code spring-tx} is on the classpath. */
    public static final boolean AVAILABLE = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronization", Transactions.class.getClassLoader());

    private Transactions() {}
}
