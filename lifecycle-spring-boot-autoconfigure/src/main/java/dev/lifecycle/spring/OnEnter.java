package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Scene;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a method of a {@link BotScene} bean the action on entering a step; see {@link Scene#onEnter}. It can take the scene's
 * state and what any handler is injected with, but no arguments or content. It usually returns the step's question.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnEnter {

    /** The names of the steps. */
    String[] value();
}
