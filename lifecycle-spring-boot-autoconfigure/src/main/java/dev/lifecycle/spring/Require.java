package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Policy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Guards a handler, or on a bean all its handlers, with a {@link Policy}. All that are given must pass, also those
 * from a supertype or through another annotation.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface Require {

    /**
     * Names joined by {@code &}, {@code |}, {@code !} and parentheses, such as {@code "private | chatAdmin"}. A name is
     * {@code private}, {@code group}, {@code chatAdmin}, {@code chatCreator}, {@code botIsAdmin}, or a policy bean's.
     */
    String value() default "";

    /** User ids, each of which may be a placeholder for a comma-separated list. An empty list lets nobody in. */
    String[] users() default {};

    /** Whether a user who is denied gets no answer. */
    boolean silent() default false;
}
