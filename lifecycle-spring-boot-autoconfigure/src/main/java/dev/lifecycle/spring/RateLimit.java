package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Middleware;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits how often each user reaches a handler, as {@link Middleware#rateLimit} does. On a bean, all its handlers share one
 * allowance.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface RateLimit {

    /** How many updates a user may send in the period. */
    int value();

    /** The period, such as {@code 10s} or {@code 1h}. Placeholders are resolved. */
    String per() default "1m";
}
