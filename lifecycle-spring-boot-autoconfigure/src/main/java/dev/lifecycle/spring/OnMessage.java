package dev.lifecycle.spring;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a bean's method a handler of the messages that no command or scene takes, and the bean a plugin. Parameters and
 * result are as for {@link OnCommand}; the arguments come from the pattern's groups, or else from the text.
 *
 * <p>With no required argument it takes messages without text too. With a {@code List} of {@link IncomingUpdate} or of
 * Telegram's {@code Message} it takes albums, each as one. With a {@code Content} parameter, such as {@code Content.Photo}, it takes
 * only messages that hold one.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnMessage {

    /** A regular expression that must be found in the text or caption. */
    String value() default "";
}
