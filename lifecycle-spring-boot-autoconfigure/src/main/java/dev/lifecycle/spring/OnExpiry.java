package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Scene;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a method of a {@link BotScene} bean the action on a session's expiry; see {@link Scene#onExpiry}. It can take the
 * scene's state, {@code Chat}, {@code Sender}, {@code UpdateContext} and the like, but no part of a message.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnExpiry {}
