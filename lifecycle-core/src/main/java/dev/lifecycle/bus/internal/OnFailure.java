package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import org.jspecify.annotations.Nullable;

/** What becomes of a handler's failure. */
enum OnFailure {

    /** It stops the later handlers, and is thrown to whoever triggered the event. */
    THROW,

    /** It is logged, counted and given to the error handler. A {@link VirtualMachineError} is thrown instead. */
    REPORT,

    /** It is reported whatever it is, as there is no caller, or the caller only announces something. */
    REPORT_ALL;

    /** The rule for an event whose caller waits for the handlers, and has not asked for their failures. */
    static OnFailure reportFor(@Nullable Hook<?> hook) {
        return hook != null && hook.isObserved() ? REPORT_ALL : REPORT;
    }
}
