package dev.lifecycle.examples.kiosk;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The client library of an imagined platform. */
interface KioskClient {

    /** Sets who gets the updates. One whose future fails comes again. */
    void listen(Function<KioskUpdate, CompletableFuture<Void>> listener);

    /** Shows a new message, or new content for that one, and gives its id. The buttons' data is under their labels. */
    CompletableFuture<String> show(
            String customer, @Nullable String replaced, String text, Map<String, String> buttons);
}
