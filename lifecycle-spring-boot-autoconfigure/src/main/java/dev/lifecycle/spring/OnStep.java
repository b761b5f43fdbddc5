package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.Move;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a method of a {@link BotScene} bean one of its steps. It can take the scene's state; otherwise its parameters are
 * as for {@link OnMessage}. It returns a {@link Move}, or any other reply to stay at the step.
 *
 * <p>Several methods can serve one step, each for other content or buttons. One that requires a {@code ButtonPayload} takes
 * only presses.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnStep {

    /** The step's name. By default the method's. */
    String value() default "";

    /** The names of the buttons whose presses it takes too, with their arguments in place of typed ones. */
    String[] buttons() default {};
}
