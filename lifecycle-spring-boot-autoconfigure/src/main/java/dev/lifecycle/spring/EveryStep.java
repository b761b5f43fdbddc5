package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Scene;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Confines an {@link OnCommand}, {@link OnButton} or {@link OnMessage} method of a {@link BotScene} bean to that scene, where it
 * holds in every step; see {@link Scene#everyStep}. The method can take the scene's state.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface EveryStep {}
