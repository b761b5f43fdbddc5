package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.database.StorageException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a handler's policies about one update, and decides what it means when one of them throws. */
record PolicyCheck(DefaultUpdateContext context, Delivery delivery) {

    private static final Logger log = LoggerFactory.getLogger(PolicyCheck.class);

    /**
     * Whether the policies pass. One that throws denies, with two exceptions. In an outage the update must wait and run
     * again. And a payment that was denied would be lost, so it fails, and is kept.
     */
    boolean allows(RegisteredHandler handler) throws Exception {
        if (!handler.isGuarded()) {
            return true;
        }
        try {
            return handler.policy().allows(context);
        } catch (InterruptedException interrupted) {
            throw interrupted;
        } catch (Exception failure) {
            if (context.isCancelled()) {
                throw failure;
            }
            // Policy.any gives the failures of its further checks as suppressed ones.
            if (withSuppressed(failure).anyMatch(delivery::reportsOutage) || delivery.isOutage(failure)) {
                // Wrapped, so that it still counts as an outage if that is over a moment from now.
                throw new StorageException(
                        "An outage kept a policy of " + handler.label() + " from being checked", failure);
            }
            if (context.update().isPayment()) {
                throw new IllegalStateException(
                        "A policy of " + handler.label() + " could not be checked for a payment", failure);
            }
            log.warn("Denied {}, as a policy could not be checked: {}", handler.label(), failure.toString());
            return false;
        }
    }

    /** As {@link #allows}, for a command that does not run now. Its policies see their own plugin. */
    boolean wouldAllow(RegisteredHandler command) throws Exception {
        PluginContext running = context.swapPlugin(command.slot().context);
        try {
            return allows(command);
        } finally {
            context.swapPlugin(running);
        }
    }

    private static Stream<Throwable> withSuppressed(Throwable failure) {
        return Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed()));
    }
}
