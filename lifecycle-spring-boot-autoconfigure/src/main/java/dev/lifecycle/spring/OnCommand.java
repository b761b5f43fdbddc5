package dev.lifecycle.spring;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a bean's method the handler of a command, and the bean a plugin.
 *
 * <p>Parameters of the types that {@link Argument} lists are the command's arguments, in order; an {@code Optional} or
 * {@code @Nullable} one may be left out. {@link UpdateContext}, {@link Chat}, {@link Sender}, {@link IncomingUpdate},
 * {@link PluginContext}, {@link Draft}, {@code TelegramApi} and the {@code telegrambots-meta} types are injected.
 *
 * <p>The return value is the reply: text, a {@link Reply} or a {@link Move}, or a future or {@code Mono} of one. A {@code
 * Flux<String>} streams as a draft.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface OnCommand {

    /** The name, without a prefix, and then its aliases. By default the method's name. Placeholders are resolved. */
    String[] value() default {};

    /** Lists it in {@code /help} and in the menus of those who may use it. The message {@code command.NAME} translates it. */
    String description() default "";

    /** Whether it waits neither behind its chat nor for a busy worker, as a {@code /cancel} must. */
    boolean immediate() default false;
}
