package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Trigger;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a bean's method the handler of a group's new members, and the bean a plugin. It runs once for each, who is then its
 * {@code Sender}; see {@link Trigger#join}. Parameters are injected, and the result is the reply, as for {@link OnCommand}.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnJoin {}
