package dev.lifecycle.spring;

import dev.lifecycle.bus.internal.BusDefaults;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a bean's method a handler on the bus. With no name it hears the events of its parameter's type, subtypes
 * included, from the bus's {@code publish} and from Spring's {@code publishEvent}.
 *
 * <p>The method takes nothing, the payload, or the payload and the event's name, and is called through the bean's proxy.
 * It may be asynchronous: it returns a {@code CompletionStage}, {@code Mono}, {@code Flux} or {@code Flow}, or is a
 * {@code suspend} function. A named handler's result is the new payload; that of a handler by class is published as a
 * further event. Also usable as a meta-annotation.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface LifecycleHandler {

    /** The event names, with placeholders resolved. With none, a standard hook's payload as the parameter means that hook. */
    String[] value() default {};

    /** Higher runs first. */
    int priority() default 0;

    /** The owner. The default is the name of the bean's plugin, or else of the bean. */
    String owner() default "";

    /** Whether to call the method only once, over all its names. */
    boolean once() default false;

    /**
     * Whether an event triggered inside a transaction waits for the commit, and is dropped on rollback. The method then
     * runs in the background, outside that transaction, so its own writes are kept. With no transaction it runs as usual,
     * except that one with a {@link #key} or a {@link #concurrency} still runs in the background.
     */
    boolean afterCommit() default false;

    /**
     * A SpEL expression, as in {@code @EventListener}, that must be true for the method to hear an event. It can use the
     * parameters by name or as {@code #p0}, and beans as {@code @name}.
     */
    String condition() default "";

    /**
     * An expression like {@link #condition} that gives an event's key, such as {@code #order.id}. One owner's fired,
     * {@code afterCommit} or durable events with the same key run one at a time and in order, whatever their names, and
     * different keys run in parallel. Keys are compared by their {@code toString}, and null means no key.
     */
    String key() default "";

    /** How many fired, {@code afterCommit} or durable events the method may work on at once; 0 for the default. */
    int concurrency() default 0;

    /**
     * Whether each event is stored, in the caller's transaction if there is one. The method runs in the background after
     * the commit, until it succeeds or its attempts are used up.
     */
    boolean durable() default false;

    /**
     * Names a durable handler in the stored events, and is unique in the application. With it the bean and the method can
     * be renamed. The default has the form {@code owner.method(Payload)}.
     */
    String id() default "";

    /** How often a durable event is tried before it is kept as failed. */
    int attempts() default BusDefaults.ATTEMPTS;

    /** The wait after a durable event's first failure, such as {@code 500ms}, with placeholders. The default is 1 second. */
    String retryDelay() default "";

    /** The wait doubles with each failure up to this. The default is 5 minutes, or the first wait if that is longer. */
    String maxRetryDelay() default "";
}
